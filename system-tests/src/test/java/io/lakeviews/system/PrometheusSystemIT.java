package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.lake.FolderListing;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrometheusSystemIT {
    private static final Path DEPLOY = Checkout.ROOT.resolve("deploy");

    @Test
    void everyQueryOfEveryDashboardHasAResult(@TempDir Path folder) throws Exception {
        Lakehouse house = AllInOne.lakehouse("scraped");
        house.sql(
                "CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT small CHECK (id < 3) ON MISMATCH DROP) AS SELECT id FROM range(5)");
        Files.copy(AllInOne.home().resolve("read-token"), folder.resolve("read-token"));
        Files.copy(DEPLOY.resolve("prometheus/rules.yml"), folder.resolve("rules.yml"));
        Path config = Files.writeString(
                folder.resolve("prometheus.yml"),
                Files.readString(DEPLOY.resolve("prometheus/prometheus.yml"))
                        .replace(
                                "127.0.0.1:8080",
                                URI.create(house.server().url()).getAuthority())
                        .replace("15s", "1s"));
        for (Checkout.Exit exit : List.of(
                Checkout.run("", "promtool", "check", "config", config),
                Checkout.run("", "promtool", "test", "rules", DEPLOY.resolve("prometheus/rules-test.yml")))) {
            assertThat(exit.status()).as(exit.output()).isZero();
        }
        List<String> queries = new ArrayList<>();
        for (FolderListing.Entry dashboard : FolderListing.of(DEPLOY.resolve("grafana/dashboards"))) {
            queries.addAll(Json.read(
                            Files.readString(
                                    DEPLOY.resolve("grafana/dashboards").resolve(dashboard.path())),
                            JsonNode.class)
                    .findValuesAsText("expr"));
        }
        String address = "127.0.0.1:" + Checkout.freePort();
        Process prometheus = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            ApiClient api = new ApiClient("http://" + address, "");
            assertThat(queries).hasSizeGreaterThan(10);
            await().atMost(Duration.ofSeconds(45))
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(queries)
                            .filteredOn(
                                    query -> api.get("/api/v1/query?query=" + ApiClient.encode(query), JsonNode.class)
                                            .at("/data/result")
                                            .isEmpty())
                            .isEmpty());
        } finally {
            prometheus.destroyForcibly().waitFor();
        }
    }
}
