package io.lakeviews.support.http;

import io.lakeviews.contracts.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Takes users' data out of the reply of every route, unless an admin is calling. */
public class ReadersReplies {
    /** The lowest priority runs last, after any filter that changes a reply. */
    @ServerResponseFilter(priority = 1)
    public void hideData(ContainerResponseContext reply, RoutingContext request) {

        if (reply.hasEntity() && !Caller.isAdmin(request)) {
            reply.setEntity(
                    Json.writeWithoutData(reply.getEntity()),
                    reply.getEntityAnnotations(),
                    MediaType.APPLICATION_JSON_TYPE);
        }
    }
}
