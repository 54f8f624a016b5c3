package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.lake.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A worker that drives a Spark standalone cluster, which has none of our jars. */
class ClusterSystemIT {
    private final List<Process> cluster = new ArrayList<>();

    @AfterEach
    void stop() {
        cluster.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        });
    }

    @Test
    void refreshesOnTwoExecutorsAndAgainAfterTheMasterEndsIt(@TempDir Path work) throws Exception {
        int port = Checkout.freePort();
        int pages = Checkout.freePort();
        String master = "spark://127.0.0.1:" + port;
        start(work, "master.Master", "--port", "" + port, "--webui-port", "" + pages);
        start(
                work,
                "worker.Worker",
                "--webui-port",
                "0",
                "--cores",
                "2",
                "--memory",
                "2g",
                "--work-dir",
                work.toString(),
                master);
        Path home = Checkout.home(
                "spark.master=" + master,
                "spark.driver.host=127.0.0.1",
                "spark.executor.cores=1",
                "spark.executor.memory=800m",
                "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
                "spark.sql.shuffle.partitions=2",
                "spark.default.parallelism=2",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.cores.max=2",
                "mlv.refresh.driver-rows=0",
                "mlv.refresh.local-rows=0");
        try (LocalServer server = Checkout.serve(home)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), home.resolve("lake"), "main");
            house.runsAMedallion();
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

            ApiClient masterPages = new ApiClient("http://127.0.0.1:" + pages, "");
            JsonNode application = masterPages.get("/json/", JsonNode.class).at("/activeapps/0");
            assertThat(application.path("cores").asInt()).isEqualTo(2);
            assertThat(Disk.files(work).stream().filter(file -> file.endsWith("stderr")))
                    .hasSize(2)
                    .allSatisfy(log -> assertThat(log).content().contains("io.lakeviews.engine.jar", "Finished task"));

            masterPages.call(
                    "POST",
                    "/app/kill/?terminate=true&id=" + application.path("id").asText(),
                    null,
                    String.class);
            await().untilAsserted(
                            () -> assertThat(server.output()).contains("Spark has stopped, and is started again"));
            house.sql("INSERT INTO orders VALUES (100, 'r 1', 5)");
            house.awaitIncremental("dbo.valid", "count(*)", "92");
        }
    }

    private void start(Path work, String role, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                        Stream.of(
                                Checkout.tool("spark-class").toString(),
                                "org.apache.spark.deploy." + role,
                                "--host",
                                "127.0.0.1"),
                        Arrays.stream(arguments))
                .toList());
        builder.environment()
                .putAll(Map.of(
                        "PYSPARK_PYTHON",
                        Checkout.tool("python").toString(),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_DAEMON_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false"));
        cluster.add(builder.redirectErrorStream(true)
                .redirectOutput(work.resolve(role + ".log").toFile())
                .start());
    }
}
