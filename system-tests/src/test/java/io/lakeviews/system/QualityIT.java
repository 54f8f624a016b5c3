package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.messaging.Topics;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class QualityIT {
    @Test
    void aBadBatchRaisesAnAlertThatClearsWhenTheSourceIsFixed() {
        Lakehouse house = AllInOne.lakehouse("spike");
        Supplier<List<String>> alerts = () -> AllInOne.ALERTS.stream()
                .filter(alert -> alert.view().lakehouse().equals("spike"))
                .map(alert -> alert.kind() + " " + alert.constraint() + " " + alert.state())
                .toList();
        house.sql(
                "CREATE TABLE t AS SELECT id, 1 AS n FROM range(1000); CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT positive CHECK (n > 0) ON MISMATCH DROP, CONSTRAINT one_each UNIQUE (id)) AS SELECT * FROM t");
        house.sql("INSERT INTO t SELECT id, IF(id < 1015, -1, 1) FROM range(1000, 1100)");
        await().untilAsserted(() -> assertThat(alerts.get()).containsExactly("VIOLATION_SPIKE positive Raised"));
        assertThat(house.sql("SELECT count(*), max(id) FROM `v$quarantine`")).containsExactly("15,1014");
        assertThat(house.server().get("/api/quality/alerts", String.class)).contains("15.0% of 100 new rows");

        house.sql("UPDATE t SET n = 1 WHERE n < 0");
        await().untilAsserted(() -> assertThat(alerts.get())
                .containsExactly("VIOLATION_SPIKE positive Raised", "VIOLATION_SPIKE positive Cleared"));
        house.awaitIncremental("dbo.v", "count(*)", "1100");
        assertThat(house.sql("SELECT * FROM `v$quarantine`")).isEmpty();
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                house.sql(
                                        "SELECT MLVName, RefreshPolicy, TotalRowsDropped, ViolationsPerConstraint FROM dbo.sys_dq_metrics ORDER BY RefreshTimestamp"))
                        .containsExactly(
                                "v,FullRefresh,0,{\"positive\":0}",
                                "v,IncrementalRefresh,15,{\"positive\":15}",
                                "v,IncrementalRefresh,0,{\"positive\":0}"));

        house.sql("DROP MATERIALIZED LAKE VIEW v");
        await().untilAsserted(() ->
                assertThat(house.server().get("/q/metrics", String.class)).doesNotContain("default.spike.dbo.v"));
    }

    @Test
    void aScriptSeesItsOwnRefreshesAndAViewOverThemComesToRest() {
        Lakehouse house = AllInOne.lakehouse("own");
        assertThat(house.sql("""
        CREATE TABLE t AS SELECT 1 AS n;
        CREATE MATERIALIZED LAKE VIEW v AS SELECT n FROM t;
        SELECT MLVName FROM dbo.sys_dq_metrics""")).containsExactly("v");
        house.sql("""
        CREATE MATERIALIZED LAKE VIEW seen AS SELECT MLVName FROM dbo.sys_dq_metrics;
        CREATE MATERIALIZED LAKE VIEW total AS SELECT count(*) AS n FROM seen""");
        assertThat(
                        house.sql(
                                "REFRESH MATERIALIZED LAKE VIEW v FULL; SELECT count(*) FROM sys_dq_metrics WHERE MLVName = 'v'"))
                .containsExactly("2");

        // Each read of the table has all waiting rows written, so a loop would go on here.
        await().untilAsserted(() -> {
            List<String> rows = house.sql("SELECT count(*) FROM sys_dq_metrics");
            assertThat(house.sql("SELECT n FROM total")).isEqualTo(rows);
            assertThat(List.of(house.view("dbo.seen"), house.view("dbo.total")))
                    .allMatch(view -> view.state() == ViewStatus.State.Fresh);
            assertThat(house.sql("SELECT count(*) FROM sys_dq_metrics"))
                    .isEqualTo(rows)
                    .containsExactly("4");
        });
    }

    @Test
    void countsFollowARename() {
        Lakehouse house = AllInOne.lakehouse("follow");
        house.sql("""
        CREATE TABLE t AS SELECT id FROM range(10);
        CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT big CHECK (id > 2) ON MISMATCH DROP) AS SELECT id FROM t;
        ALTER MATERIALIZED LAKE VIEW v RENAME TO w""");

        await().untilAsserted(() -> assertThat(house.server()
                        .get("/q/metrics", String.class)
                        .lines()
                        .filter(line -> line.matches("mlv_(constraint|rows_dropped).*default.follow.*")))
                .hasSize(3)
                .allMatch(line -> line.contains("follow.dbo.w") && line.endsWith(" 3.0")));
        assertThat(house.server().get("/api/quality?view=follow.dbo.w", String.class))
                .contains("\"violations\":3,\"standing\":3");
    }

    @Test
    void onlyAnAdminSeesTheRowThatBrokeARule() throws Exception {
        Lakehouse house = AllInOne.lakehouse("private");
        house.sql("""
        CREATE TABLE t AS SELECT 'fine' AS word;
        CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT brief CHECK (length(word) < 5)) TBLPROPERTIES (mlv.trigger = on_demand) AS SELECT word FROM t;
        INSERT INTO t VALUES ('classified')""");
        Run run = Json.read(
                AllInOne.http("POST", "/api/runs?wait=true", "token", "{'lakehouse': 'private'}")
                        .body(),
                Run.class);

        String jobs = "/v1/workspaces/default/lakehouses/private/jobs/instances";
        for (String route : List.of(
                "/api/runs",
                "/api/runs/" + run.runId(),
                "/api/views",
                "/api/views/private.dbo.v",
                "/api/lineage",
                jobs,
                jobs + "/" + run.runId())) {
            assertThat(AllInOne.http("GET", route, "token", null).body())
                    .as(route)
                    .contains("word=classified");
            assertThat(AllInOne.http("GET", route, "read-token", null).body())
                    .as(route)
                    .contains("CONSTRAINT_VIOLATED", "The constraint brief does not hold")
                    .doesNotContain("classified");
        }
        assertThat(AllInOne.http("GET", "/api/views/private.dbo.none", "read-token", null)
                        .body())
                .contains("VIEW_NOT_FOUND", "private.dbo.none");
        try (Broker broker = new Broker(AllInOne.home())) {
            broker.send(Topics.REFRESH_RESULTS, "broken", "{\"action\": \"classified\"}");
            await().untilAsserted(() -> assertThat(
                            broker.recent(Topics.RUN_EVENTS, 20).toString())
                    .contains("The constraint brief does not hold")
                    .doesNotContain("classified"));
            await().untilAsserted(() -> assertThat(broker.recent(Topics.DEAD_LETTERS, 5))
                    .filteredOn(letter -> "broken".equals(letter.key()))
                    .isNotEmpty()
                    .allSatisfy(letter -> {
                        assertThat(letter.value()).doesNotContain("classified");
                        assertThat(letter.headers())
                                .noneMatch(header -> new String(header.value(), UTF_8).contains("classified"));
                    }));
        }
    }

    @Test
    void aMissedTargetLagRaisesAnAlert() throws Exception {
        Lakehouse house = AllInOne.lakehouse("late");
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW v TBLPROPERTIES (mlv.target_lag = '1 second', mlv.trigger = on_demand) AS SELECT n FROM t");
        Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
        await().until(() -> AllInOne.ALERTS.stream()
                .anyMatch(alert -> alert.kind() == Alert.Kind.TARGET_LAG_MISSED
                        && alert.view().lakehouse().equals("late")));
    }
}
