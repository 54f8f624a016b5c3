package io.lakeviews.catalog.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.Scope;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts, lists and cancels runs. */
@Path("/api/runs")
public class RunsResource {
    private static final int MAX_PAGE = 1000;

    private final Catalog catalog;
    private final CatalogStore store;

    RunsResource(Catalog catalog, CatalogStore store) {
        this.catalog = catalog;
        this.store = store;
    }

    /** Replies at once, or with {@code wait} when the run has ended. */
    @POST
    @Produces(MediaType.APPLICATION_JSON)
    public Response start(@Nullable RefreshRequest body, @QueryParam("wait") boolean wait) {
        RefreshRequest request = requireNonNullElse(body, RefreshRequest.of(List.of(), "optimal"));
        catalog.chosen(request);
        Catalog.Started started = catalog.start(request, null, Map.of());
        store.flush();
        return Response.status(wait ? 200 : 202)
                .location(URI.create("/api/runs/" + started.runId()))
                .entity(wait ? started.ended().join() : run(started.runId()))
                .build();
    }

    /** Newest first. */
    @GET
    public List<Run> list(
            @QueryParam("status") @DefaultValue("") String status,
            @QueryParam("trigger") @DefaultValue("") String trigger,
            @QueryParam("view") @DefaultValue("") String view,
            @QueryParam("workspace") @Nullable String workspace,
            @QueryParam("lakehouse") @Nullable String lakehouse,
            @QueryParam("limit") @DefaultValue("50") int limit,
            @QueryParam("offset") @DefaultValue("0") int offset) {
        checkPage(limit, offset);
        Scope scope = new Scope(workspace, lakehouse);
        CatalogStore.RunFilter filter = new CatalogStore.RunFilter(
                choice(status, Run.Status.values()),
                choice(trigger, Run.Trigger.values()),
                view.isEmpty()
                        ? ""
                        : NameContext.of(workspace, lakehouse, null)
                                .resolve(view)
                                .toString(),
                limit,
                offset);
        return catalog.runs(scope, filter);
    }

    @GET
    @Path("{id}")
    public Run run(@PathParam("id") String id) {
        return catalog.run(id)
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.RUN_NOT_FOUND, "There is no run " + id + ". Old runs are pruned."));
    }

    @POST
    @Path("{id}/cancel")
    public Run cancel(@PathParam("id") String id) {
        catalog.change(scheduler -> scheduler.cancel(id));
        return run(id);
    }

    static void checkPage(int limit, int offset) {
        if (limit < 1 || limit > MAX_PAGE || offset < 0) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST, "limit is from 1 to " + MAX_PAGE + ", and offset is not negative.");
        }
    }

    private static String choice(String written, Enum<?>[] choices) {
        return written.isEmpty()
                ? ""
                : Arrays.stream(choices)
                        .map(Enum::name)
                        .filter(written::equalsIgnoreCase)
                        .findAny()
                        .orElseThrow(() -> new LakeviewsException(
                                CommonError.INVALID_REQUEST,
                                "'" + written + "' is not one of " + Arrays.toString(choices) + "."));
    }
}
