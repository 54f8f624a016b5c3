package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.remote.RemoteStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lake on Adobe's S3Mock, and on Azurite. Both run on loopback, with credentials made up here. */
class ObjectStorageSystemIT {
    private static final String KEY =
            Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
    private static Path keys;

    private Process storage;

    /** The two connectors share one TLS context, which reads this once. */
    @BeforeAll
    static void trustTheEmulator(@TempDir Path folder) throws Exception {
        keys = Checkout.keyStore(folder, KEY);
        System.setProperty("javax.net.ssl.trustStore", keys.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", KEY);
    }

    @AfterEach
    void stop() {
        if (storage != null) {
            storage.destroyForcibly();
        }
    }

    @Test
    void runsOnS3(@TempDir Path data) throws Exception {
        int port = Checkout.freePort();
        Path log = data.resolve("access_log.log");
        start(
                port,
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + data,
                "-jar",
                Checkout.ROOT.resolve("system-tests/target/tools/s3mock.jar"),
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--server.ssl.enabled=false",
                "--com.adobe.testing.s3mock.httpPort=0",
                "--server.tomcat.accesslog.enabled=true",
                "--server.tomcat.accesslog.buffered=false",
                "--server.tomcat.accesslog.rotate=false",
                "--server.tomcat.accesslog.directory=" + data);
        for (String bucket : List.of("lake", "outside")) {
            new ApiClient("http://127.0.0.1:" + port, "").call("PUT", "/" + bucket, null, String.class);
        }
        Map<String, String> settings = Map.of(
                "fs.s3a.endpoint",
                "http://127.0.0.1:" + port,
                "fs.s3a.endpoint.region",
                "us-east-1",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key",
                "test",
                "fs.s3a.secret.key",
                UUID.randomUUID().toString());
        Path home = home(settings, "mlv.server.lake=s3a://lake/the lake", "mlv.shortcuts.roots=s3://outside/erp");

        try (LocalServer server = Checkout.serve(home)) {
            Lakehouse house = medallion(server, "s3a://lake/the lake");
            Files.writeString(Places.of("s3://outside/erp/people/a.csv"), "id,name\n1,Ada\n");
            house.sql(
                    "CREATE SHORTCUT erp TO 's3://outside/erp'; CREATE MATERIALIZED LAKE VIEW people AS SELECT * FROM erp.people");
            Files.writeString(Places.of("s3://outside/erp/people/b.csv"), "id,name\n2,Bo\n");
            house.awaitIncremental("dbo.people", "*", "1,Ada", "2,Bo");
            assertThat(house.failure("DROP TABLE erp.people")).startsWith("SOURCE_IS_READ_ONLY");
            assertThat(house.failure("CREATE SHORTCUT x TO 's3://outside/erp/../other'"))
                    .startsWith("PATH_OUTSIDE_LAKE");
            house.sql("DROP SHORTCUT erp");
            assertThat(house.sql("CREATE SHORTCUT again TO 'Tables/dbo/people'; SELECT count(*) FROM again"))
                    .containsExactly("2");
            assertThat(Files.readString(house.path("Tables/dbo/again/_lakeviews_shortcut.json")))
                    .doesNotContain("s3a:");
            house.sql("DROP SHORTCUT again");
            assertThat(Disk.files(Places.of("s3://outside/erp"))).hasSize(2);

            // An idle table is asked for its next commit, and never listed.
            int before = Files.readAllLines(log).size();
            await().until(() -> requests(log, before)
                            .filter(line -> line.matches(".*HEAD .*orders/_delta_log/.* 404 .*"))
                            .count()
                    >= 3);
            assertThat(requests(log, before)).noneMatch(line -> line.matches(".*list-type.*orders.*"));
            assertThat(server.output()).doesNotContain(settings.get("fs.s3a.secret.key"));
        }

        Files.writeString(
                home.resolve("mlv.properties"),
                "\nmlv.detector.remote-poll-interval=1d\nmlv.catalog.reconcile-interval=1d\n",
                StandardOpenOption.APPEND);
        try (LocalServer server = Checkout.serve(home)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), Places.of("s3a://lake/the lake"), "main");
            house.sql("REFRESH MATERIALIZED LAKE VIEW returns");
            Files.writeString(house.path("Files/returns/late one.csv"), "id\n77\n");
            long version =
                    house.view("dbo.returns").lastRefresh().outcome().view().version();
            try (Broker broker = new Broker(home)) {
                await().pollInterval(Duration.ofSeconds(1)).until(() -> {
                    broker.send(Topics.STORAGE_EVENTS, null, """
                            {"Records": [{"s3": {"bucket": {"name": "lake"}, "object": {"key": "the+lake/default/main.Lakehouse/Files/returns/late+one.csv"}}}]}""");
                    return house.view("dbo.returns")
                                    .lastRefresh()
                                    .outcome()
                                    .view()
                                    .version()
                            > version;
                });
            }
            assertThat(house.sql("SELECT id FROM returns")).contains("77");
        }
    }

    @Test
    void runsOnAzure(@TempDir Path data) throws Exception {
        int port = Checkout.freePort();
        // The connector calls an account outside Azure's own domain "null" in the path of each request.
        start(
                port,
                "env",
                "AZURITE_ACCOUNTS=null:" + KEY,
                Checkout.tool("azurite-blob"),
                "--blobHost",
                "127.0.0.1",
                "--blobPort",
                port,
                "--location",
                data,
                "--cert",
                keys,
                "--pwd",
                KEY,
                "--disableTelemetry",
                "--skipApiVersionCheck",
                "--loose",
                "--silent");
        // The connector takes the account and the kind of service from this name, and connects to the endpoint.
        String lake = "abfss://lake@null.blob.localhost/root";
        Path home = home(
                Map.of(
                        "fs.azure.abfs.endpoint",
                        "127.0.0.1:" + port,
                        "fs.azure.account.hns.enabled",
                        "false",
                        "fs.azure.account.key",
                        KEY,
                        "fs.azure.createRemoteFileSystemDuringInitialization",
                        "true",
                        "fs.azure.skipUserGroupMetadataDuringInitialization",
                        "true",
                        "fs.azure.ssl.channel.mode",
                        "Default_JSSE"),
                "mlv.server.lake=" + lake);

        try (LocalServer server = Checkout.serveTrusting(home, keys, KEY)) {
            medallion(server, lake);
        }
    }

    private static Lakehouse medallion(LocalServer server, String lake) throws Exception {
        Lakehouse house = new Lakehouse(server.awaitReady(), Places.of(lake), "main");
        Path contested = house.lake().resolve("contested");
        List<Integer> winners = IntStream.range(0, 3)
                .filter(writer -> ExclusiveLogStore.putIfAbsent(contested, new byte[] {(byte) writer}))
                .boxed()
                .toList();
        assertThat(winners).containsExactly((int) Files.readAllBytes(contested)[0]);

        house.runsAMedallion();
        return house;
    }

    private static Stream<String> requests(Path log, int after) throws IOException {
        return Files.readAllLines(log).stream().skip(after);
    }

    private static Path home(Map<String, String> connector, String... others) throws IOException {
        RemoteStore.configure(connector);
        return Checkout.home(Stream.concat(connector.entrySet().stream().map(Object::toString), Arrays.stream(others))
                .toArray(String[]::new));
    }

    private void start(int port, Object... command) throws IOException {
        Path log = Checkout.temporary().resolve("storage.log");
        storage = new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().ignoreExceptions().untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }
}
