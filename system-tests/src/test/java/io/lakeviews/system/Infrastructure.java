package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.cli.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Kafka and PostgreSQL: in containers where a Docker engine runs, otherwise the embedded broker and a local server. */
final class Infrastructure implements AutoCloseable {
    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private final List<String> settings = new ArrayList<>();

    Path brokerHome;
    private LocalServer broker;
    private AutoCloseable databaseRestart;

    Infrastructure start() throws Exception {
        if (System.getenv("DOCKER_HOST") == null && !Files.exists(Path.of("/var/run/docker.sock"))) {
            return startLocally();
        }
        inContainers();
        return this;
    }

    /** These can also be restarted. */
    Infrastructure startLocally() throws Exception {
        brokerHome = Checkout.home("mlv.broker.port=" + Checkout.freePort());
        startBroker();
        running.push(() -> broker.close());
        localPostgres();
        broker.awaitReady();
        settings.add(Files.readString(brokerHome.resolve("state/kafka-services.properties")));
        return this;
    }

    void restartBroker() throws Exception {
        broker.process().destroyForcibly().waitFor();
        startBroker();
        broker.awaitReady();
    }

    void restartDatabase() throws Exception {
        databaseRestart.close();
    }

    private void startBroker() throws IOException {
        broker = new LocalServer(
                Checkout.LAUNCHER, brokerHome, Checkout.ENVIRONMENT, "--port", "0", "--service", "broker");
    }

    /** The text of an {@code mlv.properties}. */
    String settings() {
        return String.join("\n", settings) + "\n";
    }

    @Override
    public void close() throws Exception {
        while (!running.isEmpty()) {
            running.pop().close();
        }
    }

    private void inContainers() {
        KafkaContainer kafka = new KafkaContainer("apache/kafka:4.1.2");
        PostgreSQLContainer postgres = new PostgreSQLContainer("postgres:17");
        running.addAll(List.of(kafka, postgres));
        kafka.start();
        postgres.start();
        settings.addAll(List.of(
                "kafka.bootstrap.servers=" + kafka.getBootstrapServers(),
                "mlv.server.database-url=" + postgres.getJdbcUrl(),
                "mlv.server.database-user=" + postgres.getUsername(),
                "mlv.server.database-password=" + postgres.getPassword()));
    }

    private void localPostgres() throws Exception {
        Path data = Files.createTempDirectory("lakeviews-postgres");
        // PostgreSQL refuses to run as root.
        boolean root = System.getProperty("user.name").equals("root");
        if (root) {
            Files.setOwner(
                    data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        int port = Checkout.freePort();
        postgres(root, "initdb", "-D", data, "-U", "lakeviews", "-A", "trust", "--no-sync");
        postgres(
                root,
                "pg_ctl",
                "-D",
                data,
                "-l",
                data.resolve("log"),
                "-o",
                "-h 127.0.0.1 -p " + port + " -k " + data,
                "-w",
                "start");
        databaseRestart = () ->
                postgres(root, "pg_ctl", "-D", data, "-l", data.resolve("log"), "-m", "immediate", "-w", "restart");
        running.push(() -> {
            postgres(root, "pg_ctl", "-D", data, "-m", "immediate", "stop");
            Checkout.run("", "rm", "-r", data);
        });
        settings.addAll(List.of(
                "mlv.server.database-url=jdbc:postgresql://127.0.0.1:" + port + "/postgres",
                "mlv.server.database-user=lakeviews"));
    }

    private static void postgres(boolean root, String program, Object... arguments) throws Exception {
        Path debian = Path.of("/usr/lib/postgresql");
        String found = Files.isDirectory(debian)
                ? Collections.max(List.of(debian.toFile().listFiles())) + "/bin/" + program
                : program;
        Checkout.Exit exit = Checkout.run(
                "",
                Stream.of(
                                root ? Stream.of("runuser", "-u", "postgres", "--") : Stream.empty(),
                                Stream.of(found),
                                Arrays.stream(arguments))
                        .flatMap(part -> part)
                        .toArray());
        assertThat(exit.status()).as(exit.output()).isZero();
    }
}
