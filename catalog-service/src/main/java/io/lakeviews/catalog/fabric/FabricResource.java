package io.lakeviews.catalog.fabric;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.schedules.Schedule;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.catalog.schedules.Timing;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.http.Caller;
import io.lakeviews.support.http.Errors;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fabric's routes for jobs, schedules and execution definitions. Names stand in place of ids. */
@Path("/v1/workspaces/{workspace}/{kind}/{lakehouse}")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class FabricResource {
    private static final String JOB_TYPE = "RefreshMaterializedLakeViews";
    private static final String JOBS = "jobs/{jobType}";
    private static final int LISTED_JOBS = 100;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSS").withZone(ZoneOffset.UTC);

    public record ExecutionData(@Nullable String mlvExecutionDefinitionId) {}

    /** The body of a job or a schedule. */
    public record Body(
            @Nullable Boolean enabled,
            @Nullable Timing configuration,
            @Nullable ExecutionData executionData) {}

    public record Page<T>(List<T> value) {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Job(
            String id,
            String itemId,
            String jobType,
            String invokeType,
            String status,
            String rootActivityId,
            String startTimeUtc,
            @Nullable String endTimeUtc,
            @Nullable Map<String, String> failureReason) {}

    public record ItemSchedule(
            @Nullable String id,
            @Nullable Boolean enabled,
            String createdDateTime,
            @Nullable Timing configuration,
            @Nullable ExecutionData executionData,
            Map<String, String> owner) {}

    private final Catalog catalog;
    private final CatalogStore store;
    private final Schedules schedules;
    private final ExecutionDefinitions definitions;
    private final Lake lake;
    private final UriInfo uri;
    private final RoutingContext request;

    FabricResource(
            Catalog catalog,
            CatalogStore store,
            Schedules schedules,
            ExecutionDefinitions definitions,
            ServerConfig config,
            UriInfo uri,
            RoutingContext request) {
        this.catalog = catalog;
        this.store = store;
        this.schedules = schedules;
        this.definitions = definitions;
        this.lake = config.openLake();
        this.uri = uri;
        this.request = request;
    }

    @POST
    @Path(JOBS + "/instances")
    public Response startJob(@Nullable Body body) {
        NameContext lakehouse = lakehouse();
        String id = catalog.start(
                        definition(body)
                                .map(ExecutionDefinitions.Stored::request)
                                .map(catalog::surviving)
                                .orElse(new RefreshRequest(
                                        null,
                                        lakehouse.workspace(),
                                        lakehouse.lakehouse(),
                                        null,
                                        null,
                                        null,
                                        null,
                                        null)),
                        null,
                        Map.of())
                .runId();
        store.flush();
        return accepted(id);
    }

    @POST
    @Path("jobs/instances")
    public Response startJobOfType(@QueryParam("jobType") @DefaultValue("") String type, @Nullable Body body) {
        checkJobType(type);
        return startJob(body);
    }

    @GET
    @Path(JOBS + "/instances")
    public Page<Job> jobs() {
        NameContext lakehouse = lakehouse();
        return new Page<>(Stream.of(Run.Trigger.Request, Run.Trigger.Schedule)
                .flatMap(trigger ->
                        store.runs(new CatalogStore.RunFilter("", trigger.name(), "", 10 * LISTED_JOBS, 0)).stream())
                .filter(run -> isIn(lakehouse, run))
                .sorted(Comparator.comparing(Run::startedAt).reversed())
                .limit(LISTED_JOBS)
                .map(this::job)
                .toList());
    }

    @GET
    @Path("jobs/instances")
    public Page<Job> jobsOfAnyType() {
        return jobs();
    }

    @GET
    @Path("jobs/instances/{id}")
    public Job job(@PathParam("id") String id) {
        NameContext lakehouse = lakehouse();
        return job(catalog.run(id)
                .filter(run -> isIn(lakehouse, run))
                .orElseThrow(() ->
                        new LakeviewsException(CommonError.RUN_NOT_FOUND, "This lakehouse has no job " + id + ".")));
    }

    @POST
    @Path("jobs/instances/{id}/cancel")
    public Response cancel(@PathParam("id") String id) {
        String run = job(id).id();
        catalog.change(scheduler -> scheduler.cancel(run));
        return accepted(run);
    }

    @POST
    @Path(JOBS + "/schedules")
    public Response createSchedule(@Nullable Body body) {
        Schedule schedule = schedules.create(edit(Errors.required(body, "a JSON body")));
        return Response.created(uri.getAbsolutePathBuilder()
                        .path(requireNonNull(schedule.id()))
                        .build())
                .entity(shown(schedule))
                .build();
    }

    @GET
    @Path(JOBS + "/schedules")
    public Page<ItemSchedule> schedules() {
        return new Page<>(here().map(FabricResource::shown).toList());
    }

    @GET
    @Path(JOBS + "/schedules/{id}")
    public ItemSchedule schedule(@PathParam("id") String id) {
        return shown(find(id));
    }

    @PATCH
    @Path(JOBS + "/schedules/{id}")
    public ItemSchedule editSchedule(@PathParam("id") String id, @Nullable Body body) {
        return shown(schedules.save(find(id).edited(edit(Errors.required(body, "a JSON body")))));
    }

    @DELETE
    @Path(JOBS + "/schedules/{id}")
    public Response deleteSchedule(@PathParam("id") String id) {
        schedules.delete(requireNonNull(find(id).id()));
        return Response.ok().build();
    }

    @POST
    @Path("mlvexecutiondefinitions")
    public Response createDefinition(@Nullable ObjectNode body) {
        String id = UUID.randomUUID().toString();
        return Response.created(uri.getAbsolutePathBuilder().path(id).build())
                .entity(definitions.save(lakehouse(), id, Errors.required(body, "a JSON body")))
                .build();
    }

    @GET
    @Path("mlvexecutiondefinitions")
    public Page<ObjectNode> definitions() {
        return new Page<>(definitions
                .all(lakehouse())
                .map(ExecutionDefinitions.Stored::body)
                .toList());
    }

    @GET
    @Path("mlvexecutiondefinitions/{id}")
    public ObjectNode definition(@PathParam("id") String id) {
        return definitions.find(lakehouse(), id).body();
    }

    @PATCH
    @Path("mlvexecutiondefinitions/{id}")
    public ObjectNode editDefinition(@PathParam("id") String id, @Nullable ObjectNode body) {
        return definitions.save(
                lakehouse(), id, ExecutionDefinitions.merged(definition(id), Errors.required(body, "a JSON body")));
    }

    @DELETE
    @Path("mlvexecutiondefinitions/{id}")
    public Response deleteDefinition(@PathParam("id") String id) {
        definitions.delete(lakehouse(), id);
        return Response.ok().build();
    }

    private static void checkJobType(String type) {
        if (!type.equalsIgnoreCase(JOB_TYPE)) {
            String message = "The only job type is " + JOB_TYPE + ".";
            throw new LakeviewsException(
                    new Failure("INVALID_JOB_TYPE", ErrorCategory.USER, message).withSummary(message), null);
        }
    }

    private NameContext lakehouse() {
        if (!Set.of("lakehouses", "items").contains(uri.getPathParameters().getFirst("kind"))) {
            throw new NotFoundException();
        }
        checkJobType(requireNonNullElse(uri.getPathParameters().getFirst("jobType"), JOB_TYPE));
        NameContext lakehouse = NameContext.of(
                uri.getPathParameters().getFirst("workspace"),
                uri.getPathParameters().getFirst("lakehouse"),
                null);
        if (!Files.isDirectory(lake.lakehouse(lakehouse))) {
            throw new LakeviewsException(
                    CommonError.SCHEMA_NOT_FOUND,
                    "There is no lakehouse " + lakehouse.lakehouseName()
                            + ". Use the names of the workspace and the lakehouse in place of their ids.");
        }
        return lakehouse;
    }

    private Optional<ExecutionDefinitions.Stored> definition(@Nullable Body body) {
        return Optional.ofNullable(body)
                .map(Body::executionData)
                .map(ExecutionData::mlvExecutionDefinitionId)
                .map(id -> definitions.find(lakehouse(), id));
    }

    private Schedule edit(Body body) {
        Schedule edit = new Schedule(
                null,
                null,
                lakehouse().workspace(),
                lakehouse().lakehouse(),
                body.enabled(),
                body.configuration(),
                null,
                null,
                null,
                null,
                null,
                null);
        return definition(body)
                .map(ExecutionDefinitions::scope)
                .map(edit::edited)
                .orElse(edit);
    }

    private Stream<Schedule> here() {
        NameContext lakehouse = lakehouse();
        return schedules.all().stream().filter(schedule -> schedule.context().equals(lakehouse));
    }

    private Schedule find(String id) {
        return here().filter(schedule -> id.equals(schedule.id()))
                .findAny()
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.SCHEDULE_NOT_FOUND, "This lakehouse has no schedule " + id + "."));
    }

    private static boolean isIn(NameContext lakehouse, Run run) {
        return run.request() != null && run.request().context().lakehouseName().equals(lakehouse.lakehouseName());
    }

    private Response accepted(String job) {
        return Response.accepted()
                .location(uri.getBaseUriBuilder()
                        .path("v1/workspaces/{w}/lakehouses/{l}/jobs/instances/{id}")
                        .build(lakehouse().workspace(), lakehouse().lakehouse(), job))
                .header("Retry-After", 60)
                .build();
    }

    private Job job(Run run) {
        return new Job(
                run.runId(),
                lakehouse().lakehouse(),
                JOB_TYPE,
                run.schedule() == null ? "Manual" : "Scheduled",
                run.status() == Run.Status.Skipped ? "Deduped" : run.status().name(),
                run.runId(),
                TIME.format(run.startedAt()),
                run.endedAt() == null ? null : TIME.format(run.endedAt()),
                run.failure() == null
                        ? null
                        : Map.of(
                                "errorCode",
                                run.failure().code(),
                                "message",
                                Caller.shown(request, run.failure()).message()));
    }

    private static ItemSchedule shown(Schedule schedule) {
        return new ItemSchedule(
                schedule.id(),
                schedule.enabled(),
                TIME.format(requireNonNull(schedule.createdAt())),
                schedule.configuration(),
                schedule.definition() == null ? null : new ExecutionData(schedule.definition()),
                Map.of("id", "admin", "type", "User"));
    }
}
