package io.lakeviews.support.http;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.errors.Failure;
import io.vertx.ext.web.RoutingContext;

/** Who sent a request. */
public record Caller(String name, boolean mayChange) {
    static final String KEY = Caller.class.getName();

    /** For a route that copies a failure's text into its reply, where {@link ReadersReplies} cannot find it. */
    public static Failure shown(RoutingContext request, Failure failure) {
        return isAdmin(request) ? failure : failure.withoutData();
    }

    static boolean isAdmin(RoutingContext request) {
        Caller caller = request.get(KEY);
        return caller != null && caller.mayChange;
    }

    /** On a route that needs a token. */
    public static Caller of(RoutingContext request) {
        return requireNonNull(request.<Caller>get(KEY));
    }
}
