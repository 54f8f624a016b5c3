package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.alerts.Alert;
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
