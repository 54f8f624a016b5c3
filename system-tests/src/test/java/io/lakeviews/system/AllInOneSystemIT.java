package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.FolderListing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The all-in-one server with other programs, and under a crash. */
class AllInOneSystemIT {
    @Test
    void kcatRequestsARefreshAndReadsItsOutcome() throws Exception {
        Lakehouse house = AllInOne.lakehouse("produced");
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW v TBLPROPERTIES (mlv.trigger = on_demand) AS SELECT sum(n) AS n FROM t; INSERT INTO t VALUES (2)");
        String request = "{\"requestId\": \"load-1\", \"lakehouse\": \"produced\", \"views\": [\"dbo.v\"]}\n";
        kcat(
                "not json\n" + request + request + "{\"requestId\": \"load-2\", \"views\": [\"nope\"]}\n",
                "-P",
                "-t",
                "mlv.refresh-requests");

        await().untilAsserted(() -> assertThat(kcat("", "-C", "-t", "mlv.run-events", "-e")
                        .output()
                        .lines()
                        .filter(line -> line.contains("\"load-"))
                        .map(line -> Json.read(line, Run.class))
                        .map(run -> run.requestId() + " " + run.status()))
                .containsExactlyInAnyOrder(
                        "load-1 InProgress", "load-1 Completed", "load-2 InProgress", "load-2 Failed"));
        house.awaitIncremental("dbo.v", "n", "3");
        assertThat(kcat("", "-C", "-t", "mlv.dead-letters", "-e", "-f", "%h %s").output())
                .contains("dead-letter-reason=Not a RefreshRequest", "not json");
        assertThat(kcat("{}\n", "-P", "-t", "mlv.refresh-commands").status()).isNotZero();
    }

    @Test
    void aKillInTheMiddleOfALoadLosesAndDoublesNothing() throws Exception {
        Lakehouse before = AllInOne.lakehouse("killed");
        Path folder = Files.createDirectories(before.path("Files/in"));
        Files.writeString(folder.resolve("first.csv"), "n,text\n0,a\n");
        before.sql(
                "CREATE MATERIALIZED LAKE VIEW raw USING OneLake_Files OPTIONS (format csv, path 'Files/in/', header true) TBLPROPERTIES (refresh_mode = APPEND_ONLY); CREATE MATERIALIZED LAKE VIEW total AS SELECT count(*) AS c, count(DISTINCT n) AS d FROM raw");
        Path landing = before.path("_lakeviews/" + before.view("dbo.raw").id() + "/landing");
        int files = FolderListing.of(landing).size();
        Files.move(
                Files.write(
                        folder.resolve("big.csv.tmp"),
                        Stream.concat(
                                        Stream.of("n,text"),
                                        IntStream.rangeClosed(1, 1_000_000).mapToObj(n -> n + ",row " + n))
                                .toList()),
                folder.resolve("big.csv"));
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> FolderListing.of(landing).size() > files);
        AllInOne.kill();
        assertThat(DeltaLogFiles.commit(landing, 1)).doesNotExist();

        Lakehouse after = AllInOne.lakehouse("killed");
        await().untilAsserted(() -> assertThat(after.sql("SELECT * FROM total")).containsExactly("1000001,1000001"));
        assertThat(after.history("dbo.raw").get(0).outcome().reason()).isEqualTo(Reason.FIRST_BUILD);
        await().until(() -> after.server()
                        .get("/api/quality?view=killed.dbo.raw", JsonNode.class)
                        .at("/totals/rowsProcessed")
                        .asLong()
                > 1_000_000);
        assertThat(AllInOne.mlv("files", "killed.dbo.raw").output()).contains("big.csv", "first.csv");
    }

    @Test
    void aKillLosesNoAcknowledgedStatement() throws Exception {
        Lakehouse before = AllInOne.lakehouse("acknowledged");
        before.sql("CREATE TABLE t AS SELECT 0 AS n");
        AtomicInteger done = new AtomicInteger();
        CompletableFuture<Void> statements = CompletableFuture.runAsync(() -> {
            for (int n = 1; ; done.set(n++)) {
                before.sql(
                        "INSERT INTO t VALUES (%d); CREATE MATERIALIZED LAKE VIEW v%<d AS SELECT n FROM t; ALTER MATERIALIZED LAKE VIEW v%<d RENAME TO w%<d"
                                .formatted(n));
            }
        });
        await().pollInterval(Duration.ofMillis(1)).until(() -> done.get() >= 3);
        AllInOne.kill();
        await().until(statements::isDone);

        Lakehouse after = AllInOne.lakehouse("acknowledged");
        for (int n = 1; n <= done.get(); n++) {
            assertThat(after.sql("REFRESH MATERIALIZED LAKE VIEW w%d; SELECT count(*) FROM w%<d WHERE n <= %d"
                            .formatted(n, done.get())))
                    .containsExactly("" + (done.get() + 1));
        }
    }

    private static Checkout.Exit kcat(String input, String... arguments) throws Exception {
        return Checkout.run(
                input,
                Stream.concat(
                                Stream.of("kcat", "-q", "-F", AllInOne.home().resolve("kcat.conf")),
                                Arrays.stream(arguments))
                        .toArray());
    }
}
