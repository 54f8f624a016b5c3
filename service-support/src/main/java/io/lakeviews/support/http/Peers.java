package io.lakeviews.support.http;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.support.ServerConfig;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Calls from one service to another, with the admin token. */
@Singleton
public class Peers {
    private final String token;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    Peers(ServerConfig config) {
        this.token = config.token();
    }

    public CompletableFuture<HttpResponse<String>> post(URI address, Object request) {
        return post(address, request, HttpResponse.BodyHandlers.ofString());
    }

    public <T> CompletableFuture<HttpResponse<T>> post(URI address, Object request, HttpResponse.BodyHandler<T> body) {
        return http.sendAsync(
                HttpRequest.newBuilder(address)
                        .header("Authorization", "Bearer " + token)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(Json.write(request)))
                        .build(),
                body);
    }

    /** Waits for the catalog's answer, of any status. */
    public HttpResponse<String> askCatalog(URI address, Object request) {
        try {
            return post(address, request).join();
        } catch (CompletionException e) {
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE, "The catalog at " + address.getAuthority() + " did not answer.", e);
        }
    }

    /** Throws the other service's own failure. */
    public static <T> T read(HttpResponse<String> response, Class<T> reply) {
        if (response.statusCode() != 200) {
            throw refusal(response.body());
        }
        return Json.read(response.body(), reply);
    }

    /** From the body of a reply whose status is not 200. */
    public static LakeviewsException refusal(String body) {
        Failure failure = Json.read(body, Failure.class);
        return new LakeviewsException(
                new Failure(
                        failure.code(),
                        requireNonNullElse(failure.category(), ErrorCategory.INTERNAL),
                        failure.message()),
                null);
    }
}
