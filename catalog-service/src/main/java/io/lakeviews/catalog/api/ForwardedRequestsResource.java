package io.lakeviews.catalog.api;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.contracts.api.RefreshRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;

/** Takes the Kafka requests that a standby catalog has read. */
@Path("/internal/catalog/requests")
public class ForwardedRequestsResource {
    private final Catalog catalog;

    ForwardedRequestsResource(Catalog catalog) {
        this.catalog = catalog;
    }

    @POST
    public List<String> accept(RefreshRequest request) {
        return List.of(catalog.accept(request));
    }
}
