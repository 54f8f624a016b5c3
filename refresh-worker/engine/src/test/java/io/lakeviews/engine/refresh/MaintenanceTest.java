package io.lakeviews.engine.refresh;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static io.lakeviews.contracts.refresh.Reason.FULL_REQUESTED;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.engine.TidyRequest;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
    private final TestLake lake = new TestLake();

    @Test
    void mergesTheSmallFilesOfTheReportersTableButNotOfAnotherEngines() {
        TestLake foreign = new TestLake()
                .execute(
                        "CREATE TABLE sys_dq_metrics TBLPROPERTIES (delta.enableRowTracking = true) AS SELECT id FROM range(0, 12, 1, 12)");
        lake.execute("CREATE TABLE sys_dq_metrics AS SELECT id FROM range(0, 12, 1, 12)");
        String files = "SELECT count(DISTINCT _metadata.file_path), count(*), sum(id) FROM sys_dq_metrics";

        // Maintenance runs in the order of the refreshes.
        foreign.view("v", "SELECT 1 AS one").build();
        lake.view("v", "SELECT 1 AS one").build();

        await().untilAsserted(() -> assertThat(lake.rows(files)).containsExactly("1,12,66"));
        assertThat(foreign.rows(files)).containsExactly("12,12,66");
    }

    @Test
    void theDailyVacuumDeletesOnlyOldFilesThatNoVersionNeeds() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(4)", "CREATE TABLE sys_dq_metrics AS SELECT 1 AS id");
        var view = lake.view("v", "SELECT * FROM t");
        Path metricsVacuumed = vacuumed("sys_dq_metrics", "metrics");
        Path viewVacuumed = vacuumed("v", view.id);
        age(Files.createFile(metricsVacuumed));
        Path oldInMetrics = stray("sys_dq_metrics", "old");
        ageFiles(lake.path("sys_dq_metrics"));
        Path newInMetrics = stray("sys_dq_metrics", "new");

        view.build();
        await().until(() -> Files.exists(viewVacuumed));
        Path oldInView = stray("v", "old");
        ageFiles(lake.path("v"));
        Path newInView = stray("v", "new");
        age(viewVacuumed);
        lake.execute("INSERT INTO t VALUES (4)");
        view.refreshAndCompare(SOURCE_CHANGED);

        await().atMost(Duration.ofMinutes(2))
                .until(() -> Stream.of(oldInMetrics, oldInView).noneMatch(Files::exists));
        assertThat(List.of(newInMetrics, newInView)).allMatch(Files::exists);
        assertThat(lake.rows("SELECT * FROM sys_dq_metrics")).containsExactly("1");
        assertThat(lake.rows("SELECT sum(id) FROM v VERSION AS OF 0")).containsExactly("6");

        lake.execute("INSERT INTO t VALUES (5)");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void theVacuumWaitsForAReaderThatIsFurtherBehindThanTheRetention() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(4)");
        var parent = lake.view("parent", "SELECT * FROM t");
        parent.stillRead = List.of(parent.refresh(FIRST_BUILD).view());
        var child = lake.view("child", "SELECT id % 2 AS k, max(id) AS top FROM parent GROUP BY 1")
                .build();
        lake.execute("DELETE FROM t WHERE id = 3");
        parent.refresh(FULL_REQUESTED);
        finishMaintenance("first");
        Path stray = stray("parent", "old");
        ageFiles(lake.path("parent"));
        ageFiles(DeltaLogFiles.log(lake.path("parent")));
        age(vacuumed("parent", parent.id));

        lake.execute("INSERT INTO t VALUES (4)");
        TableVersion latest = parent.refresh(SOURCE_CHANGED).view();
        finishMaintenance("second");
        assertThat(stray).exists();

        child.refreshAndCompare(SOURCE_CHANGED);
        parent.stillRead = List.of(latest);
        lake.execute("INSERT INTO t VALUES (5)");
        parent.refresh(SOURCE_CHANGED);
        await().atMost(Duration.ofMinutes(2)).until(() -> !Files.exists(stray));
        child.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void aViewThatStopsRefreshingLosesItsDeletedRowsFromStorage() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT id, IF(id = 0, 'secret', 'plain') AS note FROM range(0, 4, 1, 1)");
        var view = lake.view("v", "SELECT id, note COLLATE UTF8_LCASE AS note FROM t")
                .with("delta.deletedFileRetentionDuration", "interval 0 seconds")
                .build();
        lake.execute("DELETE FROM t WHERE id = 0");
        view.refresh(SOURCE_CHANGED);
        finishMaintenance("first");
        assertThat(holding("secret", lake.path("v"))).isNotEmpty();
        age(vacuumed("v", view.id));

        TestSpark.ENGINE.tidy(new TidyRequest(Map.of(lake.context.resolve("v"), view.id), Set.of(), List.of()));

        assertThat(holding("secret", lake.path("v"))).isEmpty();
        lake.execute("INSERT INTO t VALUES (5, 'plain')");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void aViewsStagesSurviveTidyingUnderANameThatIsNowAnothers() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(4)");
        var sums = lake.view("sums", "SELECT id % 2 AS k, sum(id) AS total FROM t GROUP BY 1")
                .build();
        finishMaintenance("other");
        ageFiles(vacuumed("sums", sums.id).resolveSibling("state"));

        TestSpark.ENGINE.tidy(new TidyRequest(Map.of(lake.context.resolve("other"), sums.id), Set.of(), List.of()));

        lake.execute("INSERT INTO t VALUES (5)");
        sums.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void theCopyOfAPlainFolderGoesWithTheFolderUnlessAViewWaitsForIt() {
        List<String> names = List.of("gone", "awaited", "present");
        names.forEach(name -> {
            lake.file("Tables/dbo/" + name + "/a.csv", "id\n1\n");
            assertThat(lake.rows("SELECT * FROM " + name)).containsExactly("1");
        });
        Disk.delete(lake.path("gone"));
        Disk.delete(lake.path("awaited"));

        TestSpark.ENGINE.tidy(new TidyRequest(Map.of(), Set.of(lake.context.resolve("awaited")), List.of()));

        assertThat(names).filteredOn(name -> Files.exists(copy(name))).containsExactly("awaited", "present");
        lake.file("Tables/dbo/gone/b.csv", "id\n2\n");
        assertThat(lake.rows("SELECT * FROM gone")).containsExactly("2");
    }

    @Test
    void theCopyOfAPlainFolderGoesAfterItsLastReader() throws IOException {
        lake.file("Tables/dbo/raw/a.csv", "id\n1\n");
        lake.rows("SELECT * FROM raw");
        ageFiles(DeltaLogFiles.log(copy("raw").resolve("landing")));
        TidyRequest unread = new TidyRequest(Map.of(), Set.of(), List.of());

        // Only the engine that ran the query knows that it may still be running.
        TestSpark.ENGINE.tidy(unread);
        TestSpark.CACHING.tidy(new TidyRequest(Map.of(), Set.of(lake.context.resolve("raw")), List.of()));
        assertThat(copy("raw")).exists();
        TestSpark.CACHING.tidy(unread);

        assertThat(copy("raw")).doesNotExist();
        assertThat(lake.rows("SELECT * FROM raw")).containsExactly("1");
    }

    private Path copy(String folder) {
        return TestSpark.lake().hidden(lake.context.resolve(folder), Lake.folderId(lake.context.resolve(folder)));
    }

    private static List<Path> holding(String text, Path table) {
        return Disk.files(table).stream()
                .filter(file -> file.toString().endsWith(".parquet")
                        && Disk.unchecked(() -> Files.readString(file, ISO_8859_1))
                                .contains(text))
                .toList();
    }

    /** Maintenance runs in the order of the refreshes, so that of a new view comes after all before it. */
    private void finishMaintenance(String newView) throws IOException {
        Path marker = vacuumed(newView, lake.view(newView, "SELECT 1 AS one").build().id);
        await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(marker));
    }

    private Path vacuumed(String table, String id) throws IOException {
        return Files.createDirectories(TestSpark.lake().hidden(lake.context.resolve(table), id))
                .resolve("vacuumed");
    }

    private Path stray(String table, String name) {
        return lake.file("Tables/dbo/" + table + "/" + name + ".parquet", "left by a failed write");
    }

    private static void ageFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                age(file);
            }
        }
    }

    private static void age(Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    }
}
