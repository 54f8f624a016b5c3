package io.lakeviews.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Asks for a token on every route but health, and the console's files and sign-in. */
@ApplicationScoped
public class Authentication {
    private static final String SCHEME = "Bearer ";
    private static final int PRIORITY = 500;
    private static final Pattern OPEN =
            Pattern.compile("/q/health(/(ready|live|started))?|/|/index\\.html|/console/[\\w./-]+|/webjars/[\\w./@-]+");
    private final ServerConfig config;
    private final Optional<OidcTokens> oidc;

    Authentication(ServerConfig config, OidcConfig provider) {
        this.config = config;
        this.oidc = provider.issuer().map(issuer -> new OidcTokens(provider, issuer));
    }

    void register(@Observes Filters filters) {
        filters.register(this::check, PRIORITY);
    }

    private void check(RoutingContext request) {
        request.response()
                .putHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
                .putHeader("X-Content-Type-Options", "nosniff");

        String header = requireNonNullElse(request.request().getHeader("Authorization"), "");
        String given = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? header.substring(SCHEME.length()).strip()
                : "";
        if (matches(given, config.token())) {
            admit(request, Optional.of(new Caller("admin", true)));
        } else if (config.readToken().filter(token -> matches(given, token)).isPresent()) {
            admit(request, Optional.of(new Caller("reader", false)));
        } else if (oidc.isPresent() && !given.isEmpty()) {
            request.request().pause();
            request.vertx()
                    .executeBlocking(() -> oidc.get().caller(given), false)
                    .otherwise(Optional.empty())
                    .onSuccess(caller -> admit(request, caller));
        } else {
            admit(request, Optional.empty());
        }
    }

    private void admit(RoutingContext request, Optional<Caller> caller) {
        String path = request.normalizedPath();
        boolean reads = request.request().method().name().equals("GET");
        boolean reader = caller.isPresent();
        caller.ifPresent(known -> request.put(Caller.KEY, known));
        if (caller.filter(Caller::mayChange).isEmpty()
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
        } else if (Arrays.stream(Service.values())
                .anyMatch(service -> !config.services().contains(service) && service.serves(path))) {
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
        Errors.refuse(request, status, new Failure(code, ErrorCategory.USER, message));
    }
}
