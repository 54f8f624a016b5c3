package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the catalog makes of reloads, renames and drops, and what it says of a view's freshness. */
class OrchestrationIT {
    @Test
    void aReloadNeverPublishesAnEmptyView() throws Exception {
        Lakehouse house = AllInOne.lakehouse("reload");
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW silver AS SELECT * FROM t; CREATE MATERIALIZED LAKE VIEW gold AS SELECT n FROM silver");

        house.sql("TRUNCATE TABLE t");
        awaitWaiting(house);
        assertThat(AllInOne.mlv("status").output())
                .containsPattern("gold +Stale .*waits for default.reload.dbo.silver");
        house.sql("INSERT INTO t VALUES (2)");
        await().untilAsserted(() -> assertThat(house.sql("SELECT n FROM gold")).containsExactly("2"));
        assertThat(house.history("dbo.silver")).noneMatch(step -> step.status() == Run.Status.Failed);

        house.sql("DROP TABLE t; CREATE TABLE t (n INT, added STRING)");
        awaitWaiting(house);
        house.sql("INSERT INTO t VALUES (3, 'x')");
        await().untilAsserted(() -> assertThat(house.sql("SELECT n FROM gold")).containsExactly("3"));

        assertThat(house.view("dbo.silver").columns())
                .containsExactly(new Column("n", "int"), new Column("added", "string"));
        assertThat(house.history("dbo.gold")).allMatch(step -> step.outcome().rowCount() == 1);
        assertThat(house.sql("DELETE FROM t; REFRESH MATERIALIZED LAKE VIEW gold; SELECT n FROM gold"))
                .isEmpty();
    }

    @Test
    void aRowLeavesAViewWhenItsTimeIsUp() {
        Lakehouse house = AllInOne.lakehouse("ticking");
        house.sql("""
                CREATE TABLE t (ts TIMESTAMP);
                CREATE MATERIALIZED LAKE VIEW recent TBLPROPERTIES (mlv.target_lag = '1 second') AS SELECT ts FROM t WHERE ts > current_timestamp() - INTERVAL 4 SECONDS;
                CREATE MATERIALIZED LAKE VIEW total AS SELECT count(*) AS n FROM recent""");
        // On a busy machine a row may be too old before the view has seen it.
        await().until(() -> !house.sql(
                        "INSERT INTO t VALUES (current_timestamp()); REFRESH MATERIALIZED LAKE VIEW total; SELECT n FROM total")
                .equals(List.of("0")));

        await().untilAsserted(() -> assertThat(house.sql("SELECT n FROM total")).containsExactly("0"));
        house.sql("DROP MATERIALIZED LAKE VIEW total; DROP MATERIALIZED LAKE VIEW recent");
    }

    @Test
    void aViewOnDemandIsFreshUntilItLacksAFile() throws Exception {
        Lakehouse house = AllInOne.lakehouse("demand");
        Disk.createFolder(house.path("Files/in"));
        Files.writeString(house.path("Files/in/a.csv"), "id\n1\n");
        house.sql(
                "CREATE MATERIALIZED LAKE VIEW raw USING OneLake_Files OPTIONS (format csv, header true, path 'Files/in/') TBLPROPERTIES (mlv.trigger = on_demand); CREATE MATERIALIZED LAKE VIEW below AS SELECT id FROM raw");
        assertThat(house.view("dbo.raw").state()).isEqualTo(ViewStatus.State.Fresh);

        Files.writeString(house.path("Files/in/b.csv"), "id\n2\n");
        await().until(() -> house.view("dbo.below").state() == ViewStatus.State.Stale);
        assertThat(house.view("dbo.below").waitsFor())
                .isEqualTo(house.view("dbo.raw").name());
        assertThat(house.server().get("/q/metrics", String.class))
                .containsPattern("mlv_view_lag_seconds\\{.*default.demand.dbo.below.*} [0.]*[1-9]");

        house.sql("REFRESH MATERIALIZED LAKE VIEW below");
        assertThat(house.view("dbo.below").state()).isEqualTo(ViewStatus.State.Fresh);
    }

    @Test
    void aScheduleFollowsARenameAndOutlivesADrop() throws Exception {
        Lakehouse house = AllInOne.lakehouse("moving");
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW a AS SELECT n FROM t; CREATE MATERIALIZED LAKE VIEW b AS SELECT n FROM t");
        String schedule = "/api/schedules/"
                + post(
                                "/api/schedules",
                                "{'lakehouse': 'moving', 'views': ['a', 'b'], 'configuration': {'type': 'Cron', 'interval': 600, 'startDateTime': '2099-01-01T00:00:00Z'}}")
                        .path("id")
                        .asText();
        String definitions = "/v1/workspaces/default/lakehouses/moving/mlvexecutiondefinitions";
        post(
                definitions,
                "{'displayName': 'one', 'currentLakehouseExecutionContext': {'mode': 'Selected', 'selectedMlvs': ['dbo.a']}}");
        post("/api/pause", "{'names': ['moving.dbo.a']}");

        house.sql("ALTER MATERIALIZED LAKE VIEW a RENAME TO c; DROP MATERIALIZED LAKE VIEW b");
        assertThat(house.server().get(schedule, String.class)).contains("[\"c\",\"b\"]");
        assertThat(house.server().get(definitions, String.class)).contains("[\"dbo.c\"]");
        assertThat(house.view("dbo.c").paused()).isTrue();
        assertThat(house.view("dbo.c").state()).isEqualTo(ViewStatus.State.Fresh);
        assertThat(house.history("dbo.c").get(0).outcome().reason()).isEqualTo(Reason.FIRST_BUILD);
        house.sql("INSERT INTO t VALUES (2)");
        awaitRun(house, schedule, Run.Status.Completed);
        assertThat(house.sql("SELECT n FROM c")).containsExactlyInAnyOrder("1", "2");

        house.sql("DROP MATERIALIZED LAKE VIEW c");
        awaitRun(house, schedule, Run.Status.Skipped);
        assertThat(AllInOne.http("PATCH", schedule, "token", "{'enabled': false}")
                        .statusCode())
                .isEqualTo(200);
        assertThat(AllInOne.http("PATCH", schedule, "token", "{'views': ['c', 'typo']}")
                        .body())
                .contains("VIEW_NOT_FOUND", "typo");
        for (String route : List.of("/api/schedules", "/api/runs")) {
            assertThat(post(route, "{'lakehouse': 'nowhere', 'configuration': {'type': 'Cron', 'interval': 5}}")
                            .path("message")
                            .asText())
                    .contains("no lakehouse default.nowhere");
        }
    }

    @Test
    void aNewDefaultReachesAViewThatIsStillBeingCreated() {
        Lakehouse house = AllInOne.lakehouse("midway");
        house.sql(
                "CREATE TABLE work AS SELECT 1L AS size; CREATE MATERIALIZED LAKE VIEW slow AS SELECT max(sha2(concat(id, size), 512)) AS h FROM range(0, 100000, 1, 1) JOIN (SELECT size, explode(sequence(1, size)) FROM work); INSERT INTO work VALUES (100000)");
        await().until(() -> house.view("dbo.slow").state() == ViewStatus.State.Refreshing);
        house.sql("TRUNCATE TABLE work; INSERT INTO work VALUES (1)");
        // It waits for the slow refresh, until that is cancelled.
        CompletableFuture<List<String>> creation = CompletableFuture.supplyAsync(
                () -> house.sql("CREATE MATERIALIZED LAKE VIEW late AS SELECT h FROM slow"));
        await().until(() -> openRuns(house, "Definition").findAny().isPresent());

        house.sql("ALTER LAKEHOUSE midway SET PROPERTIES (mlv.trigger = on_demand)");
        await().until(() -> {
            openRuns(house, "Change")
                    .forEach(run ->
                            house.server().call("POST", "/api/runs/" + run.runId() + "/cancel", null, Run.class));
            return creation.isDone();
        });

        assertThat(house.view("dbo.late").properties()).containsEntry("mlv.trigger", "on_demand");
    }

    private static Stream<Run> openRuns(Lakehouse house, String trigger) {
        return Arrays.stream(house.server().get("/api/runs?status=InProgress&trigger=" + trigger, Run[].class));
    }

    private static void awaitWaiting(Lakehouse house) {
        await().untilAsserted(
                        () -> assertThat(house.view("dbo.gold").staleCause()).contains("has lost all its rows"));
    }

    private static void awaitRun(Lakehouse house, String schedule, Run.Status status) {
        String run =
                house.server().call("POST", schedule + "/run", null, Run.class).runId();
        await().untilAsserted(() -> assertThat(
                        house.server().get("/api/runs/" + run, Run.class).status())
                .isEqualTo(status));
    }

    private static JsonNode post(String path, String body) throws Exception {
        return Json.read(AllInOne.http("POST", path, "token", body).body(), JsonNode.class);
    }
}
