package io.lakeviews.catalog;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.support.Service;
import io.lakeviews.support.http.Errors;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;

/** Passes the catalog's routes on to the active catalog while this one is not it, so that a client may call any. */
@ApplicationScoped
class Standby {
    /** After authentication. */
    private static final int PRIORITY = 400;

    private static final String FORWARDED = "Lakeviews-Forwarded";
    private static final int CONNECTIONS = 200;

    private final CatalogService catalog;
    private final Supplier<HttpClient> http;

    Standby(CatalogService catalog, Vertx vertx) {
        this.catalog = catalog;
        this.http = com.google.common.base.Suppliers.memoize(() -> vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(5000), new PoolOptions().setHttp1MaxSize(CONNECTIONS)));
    }

    void register(@Observes Filters filters) {
        filters.register(this::route, PRIORITY);
    }

    private void route(RoutingContext context) {
        if (!Service.CATALOG.serves(context.normalizedPath())
                || catalog.active().isPresent()) {
            context.next();
            return;
        }
        HttpServerRequest request = context.request();
        Optional<URI> active = catalog.other().filter(other -> request.getHeader(FORWARDED) == null);
        if (active.isEmpty()) {
            Errors.refuse(
                    context,
                    503,
                    Failure.of(
                            CommonError.UNAVAILABLE,
                            "No catalog is active, so nothing was done. Try again in a few seconds."));
            return;
        }
        request.pause();
        http.get()
                .request(new RequestOptions()
                        .setAbsoluteURI(active.get().toString())
                        .setURI(request.uri())
                        .setMethod(request.method())
                        .setHeaders(io.vertx.core.MultiMap.caseInsensitiveMultiMap()
                                .addAll(request.headers())
                                .remove("Expect")
                                .add(FORWARDED, "1")))
                .compose(forwarded -> forwarded.send(request))
                .compose(reply -> {
                    context.response()
                            .setStatusCode(reply.statusCode())
                            .headers()
                            .setAll(reply.headers());
                    return context.response().send(reply);
                })
                .onFailure(
                        failure -> Errors.refuse(
                                context,
                                503,
                                Failure.of(
                                        CommonError.UNAVAILABLE,
                                        "The active catalog stopped answering, so the request may or may not have taken effect. Another takes over in a few seconds.")));
    }
}
