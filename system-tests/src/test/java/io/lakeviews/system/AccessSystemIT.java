package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.json.Json;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS for HTTP and Kafka, OIDC against a provider made here, and what a server refuses to start with. */
class AccessSystemIT {
    private static final String SECRET = UUID.randomUUID().toString();

    @Test
    void servesOverTlsToThoseWhomTheProviderVouchesFor(@TempDir Path folder) throws Exception {
        Path keys = Checkout.keyStore(folder, SECRET);
        RsaJsonWebKey signer = RsaJwkGenerator.generateJwk(2048);
        var provider =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/", call -> {
            call.sendResponseHeaders(200, 0);
            call.getResponseBody().write(new JsonWebKeySet(signer).toJson().getBytes(UTF_8));
            call.close();
        });
        provider.start();
        Path home = Checkout.home(
                "quarkus.http.ssl.certificate.key-store-file=" + keys,
                "quarkus.http.ssl.certificate.key-store-password=" + SECRET,
                "mlv.oidc.issuer=ours",
                "mlv.oidc.keys=http://127.0.0.1:" + provider.getAddress().getPort(),
                "mlv.broker.settings.listener.security.protocol.map=CLIENT:SASL_SSL,CONTROLLER:SASL_PLAINTEXT",
                "mlv.broker.settings.ssl.keystore.location=" + keys,
                "mlv.broker.settings.ssl.keystore.password=" + SECRET,
                "kafka.security.protocol=SASL_SSL");

        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(keys.toFile(), SECRET.toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        HttpClient http = HttpClient.newBuilder().sslContext(tls).build();

        try (LocalServer server = Checkout.serveTrusting(home, keys, SECRET)) {
            String url = server.awaitReady().url();
            BiFunction<String, String, HttpResponse<String>> call = (token, sql) -> http.sendAsync(
                            HttpRequest.newBuilder(URI.create(url + (sql == null ? "/api/changes" : "/api/sql")))
                                    .header("Authorization", "Bearer " + token)
                                    .header("Content-Type", "application/json")
                                    .method(
                                            sql == null ? "GET" : "POST",
                                            HttpRequest.BodyPublishers.ofString(
                                                    sql == null ? "" : Json.write(Map.of("sql", sql))))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();
            String admin = token(signer, Map.of());
            String reader = token(signer, Map.of("roles", List.of("lakeviews-reader")));

            assertThat(url).startsWith("https://");
            assertThat(call.apply(admin, "CREATE MATERIALIZED LAKE VIEW v AS SELECT 1 AS n")
                            .body())
                    .contains("FIRST_BUILD");
            assertThat(call.apply(admin, "CREATE SHORTCUT s TO 's3a://key:" + SECRET + "@bucket/x'")
                            .statusCode())
                    .isEqualTo(400);
            assertThat(call.apply(reader, null).body())
                    .contains("\"by\":\"oidc:engineer\"", "LAKE VIEW v", "PATH_OUTSIDE_LAKE")
                    .doesNotContain(SECRET);
            assertThat(call.apply(reader, "SELECT 1").statusCode()).isEqualTo(403);
            assertThat(List.of(
                            token(RsaJwkGenerator.generateJwk(2048), Map.of()),
                            token(signer, Map.of("iss", "other")),
                            token(signer, Map.of("aud", "other")),
                            token(signer, Map.of("exp", 1000)),
                            token(signer, Map.of("roles", List.of("other"))),
                            Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8))
                                    + admin.replaceFirst("[^.]*(\\..*\\.).*", "$1")))
                    .extracting(token -> call.apply(token, null).statusCode())
                    .containsOnly(401);
            assertThat(catchThrowable(
                            () -> new ApiClient(url.replace("https", "http"), admin).get("/api/views", String.class)))
                    .hasMessageContaining("No answer");
            assertThat(server.output()).doesNotContain(SECRET, admin, Files.readString(home.resolve("token")));
        } finally {
            provider.stop(0);
        }
    }

    @Test
    void refusesAWeakTokenBeyondLoopback() throws Exception {
        assertThat(refusal("quarkus.http.host=0.0.0.0", "mlv.server.token=secret"))
                .contains("mlv.server.token is too short");
    }

    @Test
    void keepsAPasswordOutOfTheReasonForNotStarting() throws Exception {
        assertThat(refusal("mlv.server.database-url=jdbc:postgres://127.0.0.1:" + Checkout.freePort() + "/db?password="
                        + SECRET))
                .contains("mlv.server.database-url")
                .doesNotContain(SECRET);
    }

    private static String refusal(String... settings) throws Exception {
        Checkout.Exit exit = Checkout.run(
                "", "timeout", 120, Checkout.LAUNCHER, "serve", "--port", 0, "--home", Checkout.home(settings));
        assertThat(exit.status()).as(exit.output()).isEqualTo(1);
        return exit.output();
    }

    private static String token(RsaJsonWebKey key, Map<String, Object> changes) throws Exception {
        Map<String, Object> claims = new HashMap<>(Map.of(
                "iss",
                "ours",
                "aud",
                "lakeviews",
                "sub",
                "engineer",
                "exp",
                Instant.now().getEpochSecond() + 600,
                "roles",
                List.of("lakeviews-admin")));
        claims.putAll(changes);
        JsonWebSignature signature = new JsonWebSignature();
        signature.setPayload(Json.write(claims));
        signature.setAlgorithmHeaderValue("RS256");
        signature.setKey(key.getPrivateKey());
        return signature.getCompactSerialization();
    }
}
