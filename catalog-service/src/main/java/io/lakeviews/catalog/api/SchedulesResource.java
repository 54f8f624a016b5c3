package io.lakeviews.catalog.api;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.schedules.Schedule;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.support.http.Errors;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Named schedules. */
@Path("/api/schedules")
public class SchedulesResource {
    private final Schedules schedules;
    private final Catalog catalog;

    SchedulesResource(Schedules schedules, Catalog catalog) {
        this.schedules = schedules;
        this.catalog = catalog;
    }

    @GET
    public List<Schedule> list() {
        return schedules.all();
    }

    @POST
    @org.jboss.resteasy.reactive.ResponseStatus(201)
    public Schedule create(@Nullable Schedule body) {
        return schedules.create(Errors.required(body, "a JSON body"));
    }

    @GET
    @Path("{id}")
    public Schedule find(@PathParam("id") String id) {
        return schedules.find(id);
    }

    /** Fields that are left out keep their values. */
    @PATCH
    @Path("{id}")
    public Schedule edit(@PathParam("id") String id, @Nullable Schedule body) {
        return schedules.save(schedules.find(id).edited(Errors.required(body, "a JSON body")));
    }

    @DELETE
    @Path("{id}")
    public void delete(@PathParam("id") String id) {
        schedules.delete(id);
    }

    @POST
    @Path("{id}/run")
    @org.jboss.resteasy.reactive.ResponseStatus(202)
    public Run run(@PathParam("id") String id) {
        return catalog.run(schedules.run(schedules.find(id)).runId()).orElseThrow();
    }
}
