package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
