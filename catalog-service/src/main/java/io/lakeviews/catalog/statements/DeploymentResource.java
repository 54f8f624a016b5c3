package io.lakeviews.catalog.statements;

import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.support.http.Caller;
import io.lakeviews.support.http.Errors;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Views as code. */
@Path("/api")
public class DeploymentResource {
    private final SqlResource.Parts parts;

    DeploymentResource(SqlResource.Parts parts) {
        this.parts = parts;
    }

    @GET
    @Path("export")
    public List<Deployment.File> export(
            @QueryParam("workspace") @Nullable String workspace, @QueryParam("lakehouse") @Nullable String lakehouse) {
        return Export.of(parts, NameContext.of(workspace, lakehouse, null));
    }

    @POST
    @Path("plan")
    public Deployment.Reply plan(@Nullable Deployment body) {
        return reply(planned(body));
    }

    /** Stops at a view whose data fails its build. The steps before it stay. */
    @POST
    @Path("apply")
    public synchronized Deployment.Reply apply(@Nullable Deployment body, RoutingContext request) {
        DeploymentPlan plan = planned(body);
        if (!reply(plan).succeeded()) {
            return new Deployment.Reply(reply(plan).steps().stream()
                    .filter(step -> step.action() == Deployment.Action.broken)
                    .toList());
        }
        List<Deployment.Step> done = new ArrayList<>();
        for (DeploymentPlan.Planned planned : plan.steps) {
            try {
                Deployment.Step step = planned.step();
                done.add(
                        step.action() == Deployment.Action.unchanged || step.action() == Deployment.Action.not_run
                                ? step
                                : parts.changes()
                                        .recorded(
                                                Caller.of(request),
                                                ("apply: " + step.action() + " " + step.name() + " " + step.file())
                                                        .strip(),
                                                () -> {
                                                    planned.work().run();
                                                    return step;
                                                }));
            } catch (LakeviewsException e) {
                done.add(Declarations.broken(
                        planned.step().name(), planned.step().file(), e));
                break;
            }
        }
        return new Deployment.Reply(done);
    }

    private DeploymentPlan planned(@Nullable Deployment body) {
        Deployment deployment = Errors.required(body, "a JSON body");
        parts.metricsTable().awaitIfNamedIn(Json.write(deployment));
        return new DeploymentPlan(parts, deployment);
    }

    private static Deployment.Reply reply(DeploymentPlan plan) {
        return new Deployment.Reply(
                plan.steps.stream().map(DeploymentPlan.Planned::step).distinct().toList());
    }
}
