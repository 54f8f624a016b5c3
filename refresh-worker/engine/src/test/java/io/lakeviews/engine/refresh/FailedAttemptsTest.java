package io.lakeviews.engine.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What late, repeated and failed commands must not do, and what they must not leave. */
class FailedAttemptsTest {
    private final TestLake lake = new TestLake().execute("CREATE TABLE t AS SELECT id FROM range(0, 4, 1, 4)");

    @Test
    void aRepeatedRenameOrALateDropLeavesTheViewAlone() {
        var view = lake.view("there", "SELECT * FROM t").build();
        RefreshCommand drop = view.command(RefreshCommand.Action.DROP);
        RefreshCommand away = rename(view, "elsewhere");
        TestSpark.ENGINE.execute(away);
        TestSpark.ENGINE.execute(rename(view, "there"));

        assertThat(Stream.of(away, drop)
                        .map(late -> TestSpark.ENGINE.execute(late).outcome().reason()))
                .containsOnly(Reason.SUPERSEDED);
        view.refreshAndCompare(Reason.UP_TO_DATE);
    }

    @Test
    void aRepeatedDropSparesTheFirstBuildOfAnotherView() {
        RefreshCommand drop = lake.view("v", "SELECT * FROM t").build().command(RefreshCommand.Action.DROP);
        TestSpark.ENGINE.execute(drop);
        Disk.createFolder(DeltaLogFiles.log(lake.path("v")));
        Path building = lake.file("Tables/dbo/v/part.parquet", "rows");

        TestSpark.ENGINE.execute(drop);

        assertThat(building).exists();
    }

    @Test
    void aPinOnATableThatWasRecreatedFails() {
        var view = lake.view("v", "SELECT * FROM t").build();
        SourcePin pin = new SourcePin(
                lake.context.resolve("t"),
                0,
                Map.of(),
                DeltaLogFiles.stamp(lake.path("t"), 0).orElseThrow(),
                false);
        lake.execute("DROP TABLE t", "CREATE TABLE t AS SELECT 9L AS id");

        assertThat(TestSpark.ENGINE
                        .execute(view.command(RefreshCommand.Action.REFRESH, pin))
                        .failure()
                        .code())
                .isEqualTo("CONCURRENT_WRITE");
        view.refreshAndCompare(Reason.SOURCE_REPLACED);
    }

    @Test
    void aFailedCheckLeavesNoFiles() {
        var view = lake.view("v", "SELECT * FROM t");
        view.checks = List.of(new ViewCheck("few", ViewCheck.Kind.ROW_COUNT, List.of(), 0, BigDecimal.valueOf(4)));
        view.build();
        List<Path> before = Disk.files(lake.path("v"));
        lake.execute("INSERT INTO t VALUES (7)");

        assertThat(view.fails().code()).isEqualTo("CONSTRAINT_VIOLATED");
        assertThat(Disk.files(lake.path("v"))).isEqualTo(before);
    }

    @Test
    void theFilesOfADeadWorkerAreSweptAndHistoryIsNot() throws Exception {
        var view = lake.view("v", "SELECT * FROM t").build();
        Path dead = lake.file("Tables/dbo/v/part-0123456789ab_dead.parquet", "rows");
        for (Path file : Disk.children(lake.path("v"))) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
        }
        Path running = lake.file("Tables/dbo/v/part-0123456789ab_running.parquet", "rows");
        Files.setLastModifiedTime(running, FileTime.from(Instant.now().plusSeconds(60)));

        TestSpark.DISTRIBUTED.execute(view.command(RefreshCommand.Action.REBUILD));

        await().until(() -> !Files.exists(dead));
        assertThat(running).exists();
        assertThat(lake.rows("SELECT sum(id) FROM v VERSION AS OF 0")).containsExactly("6");
    }

    @Test
    void runningOutOfMemoryFailsOnlyThatView() {
        var greedy = lake.view("greedy", "SELECT size(array_repeat(id, 2000000000 + CAST(id AS INT))) AS n FROM t");

        assertThat(TestSpark.DISTRIBUTED
                        .execute(greedy.command(RefreshCommand.Action.REFRESH))
                        .failure()
                        .code())
                .isEqualTo("OUT_OF_MEMORY");
        assertThat(greedy.fails().code()).isEqualTo("OUT_OF_MEMORY");
        lake.view("modest", "SELECT count(*) AS n FROM t").refreshAndCompare(Reason.FIRST_BUILD);
    }

    private RefreshCommand rename(TestLake.View view, String name) {
        RefreshCommand command = view.command(RefreshCommand.Action.RENAME);
        view.name = name;
        return new RefreshCommand(
                command.commandId(),
                view.id,
                command.sequence(),
                command.action(),
                command.cause(),
                command.name(),
                view.definition(),
                Map.of(),
                List.of(),
                null,
                null,
                lake.clock);
    }
}
