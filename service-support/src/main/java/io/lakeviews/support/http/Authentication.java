package io.lakeviews.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.security.MessageDigest;
import java.util.Map;
import java.util.regex.Pattern;

/** Asks for a token on every route but health, and the console's files and sign-in. */
@ApplicationScoped
public class Authentication {
    private static final String SCHEME = "Bearer ";
    private static final int PRIORITY = 500;
    private static final Pattern OPEN =
            Pattern.compile("/q/health(/(ready|live|started))?|/|/index\\.html|/console/[\\w./-]+|/webjars/[\\w./@-]+");
    private static final Map<Service, Pattern> ROUTES = Map.of(
            Service.WORKER,
            Pattern.compile("/internal/.*"),
            Service.REPORTER,
            Pattern.compile("/api/quality.*"),
            Service.CATALOG,
            Pattern.compile("/api/(?!quality).*|/v1/.*"));

    private final ServerConfig config;

    Authentication(ServerConfig config) {
        this.config = config;
    }

    void register(@Observes Filters filters) {
        filters.register(this::check, PRIORITY);
    }

    private void check(RoutingContext request) {
        request.response()
                .putHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
                .putHeader("X-Content-Type-Options", "nosniff");
        String path = request.normalizedPath();
        String header = requireNonNullElse(request.request().getHeader("Authorization"), "");
        String given = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? header.substring(SCHEME.length()).strip()
                : "";
        boolean reads = request.request().method().name().equals("GET");
        boolean reader =
                config.readToken().filter(token -> matches(given, token)).isPresent();
        if (!matches(given, config.token())
                && !path.equals("/api/sign-in")
                && !(reads && (reader || OPEN.matcher(path).matches()))) {
            request.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(
                    request,
                    reader ? 403 : 401,
                    reader ? "FORBIDDEN" : "UNAUTHENTICATED",
                    reader
                            ? "This token may only read. Use the admin token."
                            : "Send the header 'Authorization: Bearer <token>'. The token is in the file 'token' of the server's home folder.");
        } else if (ROUTES.entrySet().stream()
                .anyMatch(route -> !config.services().contains(route.getKey())
                        && route.getValue().matcher(path).matches())) {
            refuse(
                    request,
                    404,
                    "NOT_FOUND",
                    "Another service has this route. This process runs " + config.services() + ".");
        } else {
            request.next();
        }
    }

    static boolean matches(String given, String token) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private static void refuse(RoutingContext request, int status, String code, String message) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "application/json")
                .end(Json.write(Map.of("code", code, "message", message)));
    }
}
