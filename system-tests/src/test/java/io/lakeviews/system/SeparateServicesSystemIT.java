package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The four services as processes of their own, with two workers and PostgreSQL. */
class SeparateServicesSystemIT {
    private static final Infrastructure INFRASTRUCTURE = new Infrastructure();
    private static final List<LocalServer> PROCESSES = new ArrayList<>();
    private static Path home;
    private static ApiClient catalog;
    private static ApiClient reporter;

    @BeforeAll
    static void start() throws Exception {
        home = Checkout.temporary();
        Files.writeString(home.resolve("token"), UUID.randomUUID().toString());
        Files.writeString(home.resolve("mlv.properties"), INFRASTRUCTURE.start().settings());
        for (String service : List.of("catalog", "reporter", "detector", "worker", "worker")) {
            PROCESSES.add(new LocalServer(
                    Checkout.LAUNCHER, home, Checkout.ENVIRONMENT, "--port", "0", "--service", service));
        }
        for (LocalServer process : PROCESSES) {
            process.awaitReady();
        }
        catalog = PROCESSES.get(0).awaitReady();
        reporter = PROCESSES.get(1).awaitReady();
    }

    @AfterAll
    static void stop() throws Exception {
        PROCESSES.parallelStream().forEach(LocalServer::close);
        INFRASTRUCTURE.close();
    }

    @Test
    void aMedallionRefreshesByItself() throws Exception {
        PublicMedallion.refreshesByItself(new Lakehouse(catalog, home.resolve("lake"), "medallion"), reporter);
    }

    @Test
    void aLargeResultIsStreamedWhole() throws Exception {
        assertThat(Checkout.succeeds(
                                Checkout.LAUNCHER,
                                "sql",
                                "--home",
                                home,
                                "--format",
                                "csv",
                                "-e",
                                "SELECT id FROM range(25000)")
                        .lines())
                .hasSize(25_001)
                .endsWith("24999");
    }

    @Test
    void countsNothingTwiceThroughReplaysAndARestartOfTheReporter() throws Exception {
        Lakehouse house = new Lakehouse(catalog, home.resolve("lake"), "counted");
        house.sql("""
                CREATE TABLE t AS SELECT id FROM range(10);
                CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT odd CHECK (id % 2 = 1) ON MISMATCH DROP, CONSTRAINT small CHECK (id < 99)) TBLPROPERTIES (mlv.trigger = on_demand) AS SELECT id FROM t;
                INSERT INTO t VALUES (10), (11); REFRESH MATERIALIZED LAKE VIEW v; REFRESH MATERIALIZED LAKE VIEW v""");
        assertThat(house.failure("INSERT INTO t VALUES (99); REFRESH MATERIALIZED LAKE VIEW v"))
                .startsWith("CONSTRAINT_VIOLATED");
        assertThat(
                        house.sql(
                                "DELETE FROM t WHERE id IN (0, 99); REFRESH MATERIALIZED LAKE VIEW v; SELECT count(*) FROM sys_dq_metrics"))
                .containsExactly("4");
        PROCESSES.get(1).process().destroyForcibly().waitFor();
        // With no reporter, the table is read as it stands.
        assertThat(house.sql("REFRESH MATERIALIZED LAKE VIEW v FULL; SELECT count(*) FROM sys_dq_metrics"))
                .containsExactly("4");
        // In a new consumer group it reads every result again.
        Map<String, String> replaying = new HashMap<>(Checkout.ENVIRONMENT);
        replaying.merge(
                "MLV_JAVA_OPTS", " -Dmp.messaging.incoming.reporter-results.group.id=mlv.replay", String::concat);
        PROCESSES.set(1, new LocalServer(Checkout.LAUNCHER, home, replaying, "--port", "0", "--service", "reporter"));
        reporter = PROCESSES.get(1).awaitReady();
        String standing = house.sql("SELECT count(*) FROM t WHERE id % 2 = 0").get(0);
        // 5 at first and 1 appended. The rebuild checks 5 of them again, which only the table counts.
        await().untilAsserted(() -> assertThat(reporter.get("/api/quality?view=counted.dbo.v", JsonNode.class)
                        .path("rules"))
                .extracting(rule ->
                        rule.path("constraint").asText() + " " + rule.path("violations") + " " + rule.path("standing"))
                .containsExactly("odd 6 " + standing, "small 1 0"));
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(house.sql("SELECT count(*), sum(TotalViolations) FROM sys_dq_metrics"))
                        .containsExactly("5,12"));
        assertThat(house.sql("REFRESH MATERIALIZED LAKE VIEW v FULL; SELECT count(*) FROM sys_dq_metrics"))
                .containsExactly("6");
    }

    @Test
    void aDiamondAgreesAndAdvancesUnderAWriterThatNeverPauses() throws Exception {
        Lakehouse house = new Lakehouse(catalog, home.resolve("lake"), "diamond");
        house.sql("""
                CREATE TABLE t AS SELECT 1 AS n;
                CREATE MATERIALIZED LAKE VIEW fast AS SELECT count(*) AS n FROM t;
                CREATE MATERIALIZED LAKE VIEW slow TBLPROPERTIES (mlv.refresh_policy = full) AS
                  SELECT (SELECT count(*) FROM t) AS n, max(sha2(CAST(id AS STRING), 512)) AS effort FROM range(300000);
                CREATE MATERIALIZED LAKE VIEW bottom TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT fast.n AS a, slow.n AS b FROM fast, slow""");
        await().pollInterval(Duration.ofMillis(40))
                .atMost(Duration.ofMinutes(4))
                .until(() -> {
                    Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
                    return Files.exists(DeltaLogFiles.commit(house.path("Tables/dbo/bottom"), 6));
                });
        assertThat(house.sql("SELECT a - b FROM table_changes('bottom', 0) WHERE _change_type = 'insert'"))
                .hasSizeGreaterThan(5)
                .containsOnly("0");
        assertThat(house.history("dbo.fast").size())
                .isGreaterThan(house.history("dbo.slow").size());
        String rows = house.sql("SELECT count(*) FROM t").get(0);
        house.awaitIncremental("dbo.bottom", "*", rows + "," + rows);
    }
}
