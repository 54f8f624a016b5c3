package io.lakeviews.support.http;

import static java.util.Objects.requireNonNull;

import io.vertx.ext.web.RoutingContext;

/** Who sent a request. */
public record Caller(String name, boolean mayChange) {
    static final String KEY = Caller.class.getName();

    /** On a route that needs a token. */
    public static Caller of(RoutingContext request) {
        return requireNonNull(request.<Caller>get(KEY));
    }
}
