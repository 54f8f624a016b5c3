package io.lakeviews.deploy;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Relocation;
import io.lakeviews.lake.remote.RemoteStore;
import io.lakeviews.support.Service;
import io.lakeviews.support.kafka.TopicSetup;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code mlv serve}: prepares the home and the broker, then runs the chosen services in Quarkus. */
@QuarkusMain
@CommandLine.Command(
        name = "mlv serve",
        mixinStandardHelpOptions = true,
        description = "Runs all four services with embedded Kafka and H2, or one service against a configured broker.")
public final class Server implements Callable<Integer> {
    private static final List<String> NAMES = Arrays.stream(Service.values())
            .map(known -> known.name().toLowerCase(Locale.ROOT))
            .toList();

    @CommandLine.Option(
            names = "--home",
            paramLabel = "DIR",
            defaultValue = "${env:MLV_HOME:-${sys:user.home}/.lakeviews}",
            description = "Holds the lake, the token and the server's state. Default: ${DEFAULT-VALUE}")
    Path folder = Path.of("");

    @CommandLine.Option(
            names = "--port",
            paramLabel = "N",
            description = "The HTTP port; 0 takes a free one. Default: ${DEFAULT-VALUE}")
    int port = 8080;

    @CommandLine.Option(
            names = "--service",
            paramLabel = "NAME",
            description = "detector, catalog, worker, reporter or broker.")
    @Nullable
    String service;

    @CommandLine.Option(
            names = "--spark-connect",
            paramLabel = "PORT",
            arity = "0..1",
            fallbackValue = "15002",
            description =
                    "Opens Spark Connect on loopback, for PySpark. It runs its callers' code. Default port: ${FALLBACK-VALUE}")
    @Nullable
    Integer sparkConnect;

    public static void main(String... arguments) {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        System.exit(new CommandLine(new Server())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println(explained(failure));
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        // The names of the folders work too, as in change-detector-service.
        Optional<String> only = Optional.ofNullable(service)
                .map(written -> NAMES.stream()
                        .filter(written::contains)
                        .findFirst()
                        .orElseThrow(() -> new CommandLine.ParameterException(
                                new CommandLine(this), "--service is one of " + String.join(", ", NAMES) + ".")));
        boolean embedded = only.isEmpty() || only.get().equals("broker");
        try (Home home = new Home(
                folder,
                embedded
                        ? "server"
                        : only.get()
                                + (only.get().matches("worker|detector")
                                        ? "-" + port
                                                + (port == 0
                                                        ? ProcessHandle.current()
                                                                .pid()
                                                        : "")
                                        : ""))) {
            if (only.isEmpty() && Files.exists(home.state().resolve("scratch"))) {
                // What Spark left when it was last killed.
                com.google.common.io.MoreFiles.deleteRecursively(
                        home.state().resolve("scratch"), com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
            }
            Settings settings = new Settings(home.file("mlv.properties"));
            String url = configure(home, settings, only);
            if (embedded
                    && (only.isPresent()
                            || settings.get("kafka.bootstrap.servers").isEmpty())) {
                startBroker(home, settings);
            } else if (settings.get("kafka.bootstrap.servers").isEmpty()) {
                throw new LakeviewsException(
                        CommonError.INVALID_REQUEST,
                        "A single service needs a broker. Set kafka.bootstrap.servers in " + home.file("mlv.properties")
                                + ", or KAFKA_BOOTSTRAP_SERVERS.");
            } else {
                try (Admin admin = Admin.create(new HashMap<>(settings.kafka()))) {
                    TopicSetup.ensure(admin);
                }
            }
            if (only.isEmpty() || only.get().equals("catalog")) {
                home.write(home.file("url"), url);
                home.file("url").toFile().deleteOnExit();
            }
            System.setProperty(Announcer.URL, url);
            Quarkus.run(null, (status, failure) -> {
                if (failure != null) {
                    System.err.println(explained(failure));
                }
                System.exit(status);
            });
            return 0;
        }
    }

    private static String explained(Throwable failure) {
        Throwable root = com.google.common.base.Throwables.getRootCause(failure);
        return "mlv: "
                + (failure instanceof LakeviewsException
                        ? failure.getMessage()
                        : root instanceof LakeviewsException ? root.getMessage() : "The server did not start: " + root);
    }

    private String configure(Home home, Settings settings, Optional<String> only) throws Exception {
        Listener listener = new Listener(settings, port);
        String url = settings.orElse("mlv.server.address", listener::url);
        if (sparkConnect != null) {
            if (only.isPresent()
                    && (!only.get().equals("worker")
                            || settings.get("mlv.worker.catalog").isEmpty())) {
                throw new LakeviewsException(
                        CommonError.INVALID_REQUEST,
                        "--spark-connect is for the all-in-one server, or a worker that has mlv.worker.catalog set.");
            }
            System.setProperty("mlv.worker.spark-connect-port", sparkConnect.toString());
        }
        List<String> running = only.map(List::of).orElse(NAMES);
        NAMES.forEach(name -> System.setProperty("lakeviews.runs-" + name, Boolean.toString(running.contains(name))));
        System.setProperty("mlv.server.services", String.join(",", running));
        RemoteStore.configure(settings.under("fs."));
        Lake lake = new Lake(Places.of(
                settings.orElse("mlv.server.lake", () -> home.file("lake").toString())));
        Disk.prepareFolder(lake.root());
        if (running.contains("worker")) {
            new Relocation(
                            lake,
                            Places.allOf(settings.get(EngineSetting.SHORTCUT_ROOTS.key())
                                    .orElse("")))
                    .mendLinks();
        }
        for (String token : List.of("token", "read-token")) {
            listener.checkToken(
                    "mlv.server." + token, settings.orElse("mlv.server." + token, () -> home.secret(home.file(token))));
        }
        // H2 would otherwise write commits up to half a second late.
        settings.orElse(
                "mlv.server.database-url",
                () -> "jdbc:h2:file:" + home.state().resolve(only.orElse("lakeviews"))
                        + ";DATABASE_TO_LOWER=TRUE;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE");
        settings.orElse(
                "mlv.worker.scratch", () -> home.state().resolve("scratch").toString());
        settings.orElse("mlv.worker.address", () -> url);
        return url;
    }

    private static void startBroker(Home home, Settings settings) throws Exception {
        EmbeddedBroker broker = new EmbeddedBroker(home, settings.broker());
        Announcer.closeLast(broker::close);
        Map<String, String> client = new HashMap<>(broker.serviceSettings());
        client.putAll(
                Maps.filterKeys(settings.kafka(), key -> key.equals("security.protocol") || key.startsWith("ssl.")));
        settings.setKafka(client);
        if (System.getProperty("mlv.server.services", "").contains("worker")) {
            // Under a fixed name, a consumer takes the place of its crashed self without waiting for that to time out.
            System.setProperty("kafka.group.instance.id", "all-in-one");
        }
        home.write(
                home.state().resolve("kafka-services.properties"),
                client.entrySet().stream()
                        .map(setting -> "kafka." + setting.getKey() + "=" + setting.getValue() + "\n")
                        .collect(joining()));
        try (Admin admin = Admin.create(new HashMap<>(client))) {
            TopicSetup.ensure(admin);
            EmbeddedBroker.grantClients(admin);
        }
    }
}
