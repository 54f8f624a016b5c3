package io.lakeviews.support.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.Traces;
import io.lakeviews.contracts.json.Json;
import io.quarkus.jackson.ObjectMapperCustomizer;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Gives every failure of a route the same JSON form. */
@Singleton
public class Errors implements ObjectMapperCustomizer {
    private static final Logger LOG = Logger.getLogger(Errors.class);

    public static int status(ErrorCategory category) {
        return switch (category) {
            case USER -> 400;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case EXTERNAL -> 503;
            case INTERNAL -> 500;
        };
    }

    /** For filters, which run before any route. */
    public static void refuse(RoutingContext request, int status, Failure failure) {
        if (request.response().headWritten()) {
            request.response().reset();
        } else {
            request.request().resume();
            request.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", "application/json")
                    .end(Json.write(body(request, failure)));
        }
    }

    /** Refuses a request with no body. */
    public static <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw new LakeviewsException(CommonError.INVALID_REQUEST, "The request needs " + what + ".");
        }
        return value;
    }

    @Override
    public void customize(ObjectMapper mapper) {
        Json.configure(mapper);
    }

    @ServerExceptionMapper
    public Response mismatched(MismatchedInputException failure, RoutingContext request) {
        return any(failure, request);
    }

    @ServerExceptionMapper
    public Response any(Exception thrown, RoutingContext request) {
        for (Throwable cause : com.google.common.base.Throwables.getCausalChain(thrown)) {
            if (cause instanceof LakeviewsException known) {
                return reply(request, status(known.failure().category()), known.failure());
            }
        }
        Throwable unwrapped =
                thrown instanceof WebApplicationException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
        if (unwrapped instanceof JsonProcessingException json) {
            return reply(
                    request,
                    400,
                    Failure.of(
                            CommonError.INVALID_REQUEST,
                            "The body is not the JSON that this route takes: " + json.getOriginalMessage()));
        }
        if (thrown instanceof WebApplicationException refusal) {
            Response.StatusType status = refusal.getResponse().getStatusInfo();
            String message = status.getReasonPhrase() + ". /q/openapi lists the routes.";
            return reply(
                    request,
                    status.getStatusCode(),
                    new Failure(status.toEnum().name(), ErrorCategory.USER, message).withSummary(message));
        }
        LOG.errorf("A request failed: %s", Traces.withoutMessages(thrown));
        return reply(request, 500, Failure.of(CommonError.INTERNAL_ERROR, "The server failed. Its log has the cause."));
    }

    private static Response reply(RoutingContext request, int status, Failure failure) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(body(request, Caller.shown(request, failure)))
                .build();
    }

    private static Object body(RoutingContext request, Failure failure) {
        return (request.normalizedPath() + "/").startsWith("/v1/") ? FabricError.of(failure) : failure;
    }
}
