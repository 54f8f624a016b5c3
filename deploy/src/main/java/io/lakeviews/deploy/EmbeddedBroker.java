package io.lakeviews.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.messaging.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.metadata.storage.Formatter;

/** A real KRaft broker in this process, on loopback. The services have one user, and outside clients a lesser one. */
final class EmbeddedBroker implements AutoCloseable {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\"%s;";

    private final KafkaRaftServer server;
    private final String address;
    private final String servicePassword;

    private final BrokerConfig config;

    EmbeddedBroker(Home home, BrokerConfig config) throws Exception {
        this.config = config;
        this.address = "127.0.0.1:" + (config.port() == 0 ? freePort() : config.port());
        this.servicePassword = home.secret(home.state().resolve("kafka-service-password"));
        String clientPassword = home.secret(home.state().resolve("kafka-client-password"));
        String logs = home.state().resolve("kafka").toString();
        if (!Files.exists(Path.of(logs, "meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(logs)
                    .addDirectory(logs)
                    .run();
        }
        this.server = new KafkaRaftServer(
                KafkaConfig.fromProps(brokerSettings(logs, clientPassword), false),
                org.apache.kafka.common.utils.Time.SYSTEM);
        server.startup();
        home.write(home.file("kafka-client.properties"), lines(settings("client", clientPassword)));
        home.write(
                home.file("kcat.conf"),
                lines(Map.of(
                        "bootstrap.servers",
                        address,
                        "security.protocol",
                        "SASL_PLAINTEXT",
                        "sasl.mechanisms",
                        "PLAIN",
                        "sasl.username",
                        "client",
                        "sasl.password",
                        clientPassword)));
    }

    Map<String, String> serviceSettings() {
        return settings("lakeviews", servicePassword);
    }

    /** Clients may write requests and read the public topics, in any group but the services'. */
    static void grantClients(Admin admin) throws InterruptedException, ExecutionException {
        List<AclBinding> rules = new ArrayList<>(List.of(
                rule(
                        ResourceType.TOPIC,
                        Topics.REFRESH_REQUESTS,
                        PatternType.LITERAL,
                        AclOperation.WRITE,
                        AclPermissionType.ALLOW),
                rule(ResourceType.GROUP, "*", PatternType.LITERAL, AclOperation.READ, AclPermissionType.ALLOW),
                rule(ResourceType.GROUP, "mlv.", PatternType.PREFIXED, AclOperation.ALL, AclPermissionType.DENY)));
        Stream.of(Topics.RUN_EVENTS, Topics.ALERTS, Topics.DEAD_LETTERS)
                .forEach(topic -> rules.add(rule(
                        ResourceType.TOPIC, topic, PatternType.LITERAL, AclOperation.READ, AclPermissionType.ALLOW)));
        admin.createAcls(rules).all().get();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private Map<String, String> settings(String user, String password) {
        return Map.of(
                "bootstrap.servers",
                address,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                String.format(LOGIN, user, password, ""));
    }

    private Properties brokerSettings(String logs, String clientPassword) throws IOException {
        String controller = "127.0.0.1:" + freePort();
        String users = String.format(
                LOGIN,
                "lakeviews",
                servicePassword,
                " user_lakeviews=\"" + servicePassword + "\" user_client=\"" + clientPassword + "\"");
        Properties settings = new Properties();
        try (InputStream fixed =
                requireNonNull(EmbeddedBroker.class.getResourceAsStream("/embedded-broker.properties"))) {
            settings.load(fixed);
        }
        settings.putAll(Map.of(
                "log.dirs",
                logs,
                "listeners",
                "CLIENT://" + address + ",CONTROLLER://" + controller,
                "controller.quorum.voters",
                "1@" + controller,
                "listener.name.client.plain.sasl.jaas.config",
                users,
                "listener.name.controller.plain.sasl.jaas.config",
                users));
        settings.putAll(config.settings());
        return settings;
    }

    private static AclBinding rule(
            ResourceType type, String name, PatternType match, AclOperation operation, AclPermissionType permission) {
        return new AclBinding(
                new ResourcePattern(type, name, match),
                new AccessControlEntry("User:client", "*", operation, permission));
    }

    private static String lines(Map<String, String> settings) {
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
                        .collect(joining());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
