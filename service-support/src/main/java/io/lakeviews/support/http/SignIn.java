package io.lakeviews.support.http;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.support.ServerConfig;
import jakarta.inject.Singleton;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Trades the code in the link that the server prints for the token. A log may keep the link, so it works only once. */
@Path("/api/sign-in")
@Singleton
public class SignIn {
    private static final Duration VALID = Duration.ofHours(1);

    public record Code(@Nullable String code) {}

    public record Token(String token) {}

    private final String token;
    private final String code = UUID.randomUUID().toString();
    private final Instant expires = Instant.now().plus(VALID);
    private final AtomicBoolean used = new AtomicBoolean();

    SignIn(ServerConfig config) {
        this.token = config.token();
    }

    /** To follow the server's address. */
    public String link() {
        return "/#/sign-in/" + code;
    }

    @POST
    public Token redeem(@Nullable Code given) {
        if (!Authentication.matches(
                        Errors.required(Errors.required(given, "a JSON body").code(), "the field code"), code)
                || Instant.now().isAfter(expires)
                || used.getAndSet(true)) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    "This link has been used, or is over an hour old. Paste the token instead.");
        }
        return new Token(token);
    }
}
