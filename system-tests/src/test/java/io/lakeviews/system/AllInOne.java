package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The one all-in-one server that the tests of a run share. */
final class AllInOne {
    /** What its webhook has been sent. */
    static final List<Alert> ALERTS = new CopyOnWriteArrayList<>();

    private static Path home;
    private static LocalServer process;
    private static ApiClient server;

    private AllInOne() {}

    static synchronized Lakehouse lakehouse(String name) {
        try {
            if (process == null) {
                home = home == null ? newHome() : home;
                process = new LocalServer(Checkout.LAUNCHER, home, Checkout.ENVIRONMENT, "--port", "0");
                server = process.awaitReady();
            }
            return new Lakehouse(server, home.resolve("lake"), name);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Path newHome() throws IOException {
        com.sun.net.httpserver.HttpServer webhook =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", call -> {
            ALERTS.add(Json.read(new String(call.getRequestBody().readAllBytes(), UTF_8), Alert.class));
            call.sendResponseHeaders(204, -1);
        });
        webhook.start();
        Path folder = Checkout.temporary();
        Files.writeString(
                folder.resolve("mlv.properties"),
                "mlv.reporter.webhook=http://127.0.0.1:" + webhook.getAddress().getPort()
                        + "/\nmlv.reporter.metrics-table-interval=3s\n");
        return folder;
    }

    static String consoleLink() throws IOException {
        return process.consoleLink();
    }

    static Path home() {
        return home;
    }

    /** The next use starts it again. */
    static synchronized void kill() throws InterruptedException {
        process.process().destroyForcibly().waitFor();
        process = null;
    }

    static Checkout.Exit mlv(String... arguments) throws IOException, InterruptedException {
        return Checkout.run(
                "",
                Stream.of(Stream.of(Checkout.LAUNCHER), Arrays.stream(arguments), Stream.of("--home", home))
                        .flatMap(part -> part)
                        .toArray());
    }

    /** {@code body} may be null. */
    static HttpResponse<String> http(String method, String path, String token, String body)
            throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(path.startsWith("http") ? path : server.url() + path))
                                .header(
                                        "Authorization",
                                        "Bearer " + (token.isEmpty() ? "wrong" : Files.readString(home.resolve(token))))
                                .header("Content-Type", "application/json")
                                .method(
                                        method,
                                        body == null
                                                ? HttpRequest.BodyPublishers.noBody()
                                                : HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
