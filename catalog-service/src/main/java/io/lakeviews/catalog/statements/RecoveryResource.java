package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.lakeviews.catalog.schedules.Schedule;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.catalog.scheduling.Memory;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.Arrangements;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.StoredView;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.support.http.Caller;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rebuilds the catalog's views from what their own commits record, and its schedules and pauses from their copies. */
@Path("/api/recover")
public class RecoveryResource {
    private final SqlResource.Parts parts;
    private final Arrangements arrangements;
    private final Schedules schedules;

    RecoveryResource(SqlResource.Parts parts, Arrangements arrangements, Schedules schedules) {
        this.arrangements = arrangements;
        this.schedules = schedules;
        this.parts = parts;
    }

    /** Leaves the views that the catalog has, and recomputes none. */
    @POST
    public synchronized Deployment.Reply recover(@Nullable NameList body, RoutingContext request) {
        List<ViewSpec> known = parts.catalog().read(Scheduler::views);
        Map<String, TableName> namesById = known.stream().collect(Collectors.toMap(ViewSpec::id, ViewSpec::name));
        Set<TableName> names = known.stream().map(ViewSpec::name).collect(toSet());
        List<StoredView> lost = new ArrayList<>();
        List<Deployment.Step> steps = new ArrayList<>();
        NameContext context = body == null ? NameContext.DEFAULT : body.context();
        // A workspace alone narrows nothing: it only says where to look in a lake that cannot be listed.
        Predicate<NameContext> asked = place -> body == null
                || body.lakehouse() == null
                || place.lakehouseName().equals(context.lakehouseName());
        List<Arrangements.Copy> arranged = arrangements.lost(context.workspace()).stream()
                .filter(copy -> asked.test(copy.lakehouse()))
                .toList();
        for (StoredView view : parts.workers().call("", "stored", context, StoredView[].class)) {
            TableName name = view.definition().name();
            TableName twin = names.contains(name)
                    ? name
                    : namesById.putIfAbsent(view.definition().id(), name);
            if (!asked.test(NameContext.of(name))) {
                continue;
            }
            if (twin == null) {
                lost.add(view);
            } else if (!twin.equals(name)) {
                steps.add(new Deployment.Step(
                        Deployment.Action.not_run,
                        name.toString(),
                        "",
                        "It is a copy of " + twin + ", so it stays a table."));
            }
        }
        return parts.changes()
                .recorded(
                        Caller.of(request),
                        "recover "
                                + lost.stream()
                                        .map(view -> view.definition().name())
                                        .toList(),
                        () -> {
                            lost.stream()
                                    .collect(groupingBy(view -> NameContext.of(
                                                    view.definition().name())
                                            .lakehouseName()))
                                    .forEach((lakehouse, views) -> {
                                        if (known.stream()
                                                        .noneMatch(view -> NameContext.of(view.name())
                                                                .lakehouseName()
                                                                .equals(lakehouse))
                                                && parts.defaults()
                                                        .of(lakehouse)
                                                        .isEmpty()) {
                                            parts.defaults().set(lakehouse, inherited(views));
                                        }
                                    });
                            Map<ViewSpec, Memory> recovered = new LinkedHashMap<>();
                            for (StoredView view : lost) {
                                ViewSpec spec = spec(view, steps);
                                recovered.put(
                                        spec,
                                        Memory.recovered(new Run.Step(
                                                spec.name(),
                                                Run.Status.Completed,
                                                view.clock(),
                                                0,
                                                view.outcome(),
                                                null,
                                                List.of(),
                                                spec.id())));
                            }
                            // First, or the views that they hold back would refresh at once.
                            arranged.stream().map(this::restore).forEach(steps::add);
                            parts.catalog().recover(recovered);
                            return new Deployment.Reply(steps);
                        });
    }

    private Deployment.Step restore(Arrangements.Copy copy) {
        String name = copy.id();
        String kind = "An execution definition.";
        if (copy.kind() == CatalogStore.Kind.PAUSE) {
            parts.catalog().setPaused(List.of(name), true);
            kind = "A pause.";
        } else if (copy.kind() == CatalogStore.Kind.SCHEDULE) {
            Schedule schedule = copy.as(Schedule.class);
            schedules.recover(schedule);
            name = requireNonNullElse(schedule.name(), name);
            kind = "A schedule.";
        } else {
            arrangements.put(copy.kind(), copy.body());
            arrangements.flush();
        }
        return new Deployment.Step(Deployment.Action.restore, name, "", kind);
    }

    /** The defaults that these views must have had: what is in force in all that do not set it themselves. */
    private static Map<String, String> inherited(List<StoredView> views) {
        Map<String, String> defaults = new TreeMap<>();
        views.forEach(view -> defaults.putAll(Maps.filterKeys(
                view.properties(), key -> !view.definition().properties().containsKey(key))));
        defaults.entrySet()
                .removeIf(setting -> views.stream()
                        .anyMatch(view -> !view.definition().properties().containsKey(setting.getKey())
                                && !setting.getValue().equals(view.properties().get(setting.getKey()))));
        return defaults;
    }

    private ViewSpec spec(StoredView view, List<Deployment.Step> steps) {
        ViewDefinition definition = view.definition();
        String name = definition.name().toString();
        try {
            Analysis analysis =
                    parts.workers().call("", "analyze", ViewRequest.of(definition, view.properties()), Analysis.class);
            steps.add(new Deployment.Step(Deployment.Action.recover, name, "", ""));
            return new ViewSpec(
                    definition, view.properties(), analysis.sources(), analysis.folder(), analysis.columns());
        } catch (LakeviewsException e) {
            if (e.failure().category() == ErrorCategory.EXTERNAL) {
                throw e;
            }
            steps.add(new Deployment.Step(Deployment.Action.recover, name, "", "It is faulted. " + e.getMessage()));
            List<TableName> sources = view.outcome().sources().stream()
                    .map(SourceVersion::source)
                    .filter(source -> definition.fileOptions() == null)
                    .toList();
            return new ViewSpec(definition, view.properties(), sources, null, List.of());
        }
    }
}
