package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.Draft;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.Scope;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.views.ViewDefinition;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.traverse.TopologicalOrderIterator;

/** Works out the steps from the views that exist to those that are declared. Changes nothing. */
final class DeploymentPlan {
    /** {@code work} is what applying the step does. */
    record Planned(Deployment.Step step, Runnable work) {}

    final List<Planned> steps = new ArrayList<>();

    private final SqlResource.Parts parts;
    private final Deployment deployment;
    private final Declarations declared;
    private final Map<TableName, ViewSpec> existing = new TreeMap<>();
    private final Map<TableName, List<Column>> draft = new HashMap<>();
    /** The new properties of the workspaces and lakehouses that get any. */
    private final Map<String, Map<String, String>> defaults = new HashMap<>();

    DeploymentPlan(SqlResource.Parts parts, Deployment deployment) {
        this.parts = parts;
        this.deployment = deployment;
        this.declared = new Declarations(parts, deployment);
        parts.catalog().read(Scheduler::views).forEach(view -> existing.put(view.name(), view));
        Scope asked = new Scope(deployment.workspace(), deployment.lakehouse());
        if (!declared.views.isEmpty() && declared.views.keySet().stream().noneMatch(asked::contains)) {
            TableName first = declared.views.keySet().iterator().next();
            guarded(first, () -> {
                throw new LakeviewsException(
                        CommonError.INVALID_REQUEST,
                        "None of the folder's views would lie in " + asked
                                + ". The files name another place, as here. Export them again, or take its name out of them.");
            });
            return;
        }
        declared.settings.forEach(this::plan);
        declared.schemas.stream()
                .filter(schema -> !Files.isDirectory(parts.lake().schema(schema)))
                .forEach(schema -> add(
                        Deployment.Action.create_schema,
                        schema,
                        "",
                        "",
                        () -> parts.workers()
                                .call(
                                        "",
                                        "sql",
                                        new SqlRequest(
                                                "", schema, Map.of(), "CREATE SCHEMA IF NOT EXISTS " + schema, 1),
                                        SqlResult.class)));
        Set<String> lakehouses = declared.views.keySet().stream()
                .map(name -> NameContext.of(name).lakehouseName())
                .collect(toSet());
        List<TableName> pruned = existing.keySet().stream()
                .filter(name -> deployment.prune()
                        && !declared.views.containsKey(name)
                        && lakehouses.contains(NameContext.of(name).lakehouseName()))
                .toList();
        pruned.forEach(name -> draft.put(name, List.of()));
        for (TableName name : inOrder()) {
            if (declared.views.containsKey(name)) {
                guarded(name, () -> plan(requireNonNull(declared.views.get(name))));
            } else if (existing.containsKey(name)
                    && !pruned.contains(name)
                    && (existing.get(name).sources().stream().anyMatch(draft::containsKey)
                            || getsOtherSettings(existing.get(name)))) {
                // A view that the folder does not have must still resolve.
                ViewSpec other = existing.get(name);
                guarded(name, () -> {
                    draft.put(name, analyze(other.definition(), true).columns());
                    if (getsOtherSettings(other)) {
                        add(
                                Deployment.Action.rebuild,
                                name,
                                "",
                                "Its lakehouse's properties change.",
                                () -> parts.views().refresh(name, "optimal"));
                    }
                });
            }
        }
        pruned.forEach(name ->
                add(Deployment.Action.drop, name, "", "", () -> parts.views().drop(name, RefreshCommand.Action.DROP)));
        declared.others.forEach(step -> steps.add(new Planned(step, () -> {})));
    }

    /** Sources first. Empty if there is a cycle. */
    private List<TableName> inOrder() {
        Graph<TableName, DefaultEdge> feeds = new DefaultDirectedGraph<>(DefaultEdge.class);
        BiConsumer<TableName, List<TableName>> link = (view, sources) -> {
            feeds.addVertex(view);
            sources.forEach(source -> Graphs.addEdgeWithVertices(feeds, source, view));
        };
        existing.values().stream()
                .filter(view -> !declared.views.containsKey(view.name()))
                .forEach(view -> link.accept(view.name(), view.sources()));
        declared.views.forEach((name, view) -> guarded(
                name,
                () -> link.accept(
                        name,
                        List.of(parts.workers()
                                .call(
                                        "",
                                        "sources",
                                        ViewRequest.of(
                                                view.definition(),
                                                parts.defaults().inForce(view.definition(), defaults)),
                                        TableName[].class)))));
        Set<TableName> cycle = new TreeSet<>(new CycleDetector<>(feeds).findCycles());
        cycle.forEach(name -> guarded(name, () -> {
            throw new LakeviewsException(
                    ViewError.LINEAGE_CYCLE,
                    "These views read each other: " + cycle + ". Remove one of the references.");
        }));
        return cycle.isEmpty()
                ? com.google.common.collect.ImmutableList.copyOf(
                        new TopologicalOrderIterator<>(feeds, Comparator.naturalOrder()))
                : List.of();
    }

    private void plan(Declarations.Setting setting) {
        String scope = setting.scope();
        try {
            Map<String, String> before =
                    defaults.getOrDefault(scope, parts.defaults().of(scope));
            Map<String, String> after = PropertyRules.changed(before, setting.change());
            // An export also has the properties that the lakehouse takes from its workspace.
            boolean inherited = scope.equals(setting.context().lakehouseName())
                    && parts.defaults()
                            .inForce(setting.context(), defaults)
                            .equals(parts.defaults().inForce(setting.context(), Map.of(scope, after)))
                    && after.keySet().containsAll(before.keySet());
            if (!after.equals(before) && !inherited) {
                parts.workers().checkProperties(after);
                defaults.put(scope, after);
                add(
                        Deployment.Action.set_properties,
                        scope,
                        setting.file(),
                        after.toString(),
                        () -> parts.views().alterDefaults(scope, setting.change()));
            }
        } catch (LakeviewsException e) {
            broken(scope, setting.file(), e);
        }
    }

    private boolean getsOtherSettings(ViewSpec view) {
        return !Definitions.affectingRows(parts.defaults().inForce(view.definition()))
                .equals(Definitions.affectingRows(parts.defaults().inForce(view.definition(), defaults)));
    }

    /** A view's own export is the same view, though it spells its names differently. */
    private ViewDefinition asStored(ViewSpec old, ViewDefinition wanted) {
        return !Definitions.readAlike(old.definition(), wanted)
                        && Definitions.readAlike(Export.portable(parts, old), wanted)
                ? Definitions.writtenAs(old.definition(), wanted)
                : wanted;
    }

    private void plan(Declarations.Declared wanted) {
        TableName name = wanted.definition().name();
        Optional<ViewSpec> old = Optional.ofNullable(existing.get(name));
        ViewDefinition written =
                old.map(known -> asStored(known, wanted.definition())).orElse(wanted.definition());
        ViewDefinition view = old.map(known -> Definitions.replacing(known.definition(), written))
                .orElse(written);
        Analysis analysis = analyze(view, true);
        draft.put(name, analysis.columns());
        String full = analysis.alwaysFull()
                ? String.valueOf(analysis.explanation().rows().get(0).get(1))
                : "";
        Runnable work = () -> parts.views().deploy(written, deployment.adopt());
        if (old.isEmpty()) {
            add(
                    deployment.adopt() && Files.exists(parts.lake().table(name))
                            ? Deployment.Action.adopt
                            : Deployment.Action.create,
                    name,
                    wanted.file(),
                    full,
                    work);
            return;
        }
        ViewDefinition before = old.get().definition();
        boolean sameRows = old.get().sources().equals(analysis.sources())
                && old.get().columns().equals(analysis.columns())
                && Definitions.giveSameRows(before, view)
                && !getsOtherSettings(old.get());
        if (sameRows
                && before.properties().equals(view.properties())
                && Objects.equals(before.comment(), view.comment())) {
            add(Deployment.Action.unchanged, name, wanted.file(), "", () -> {});
        } else {
            add(
                    sameRows ? Deployment.Action.replace : Deployment.Action.rebuild,
                    name,
                    wanted.file(),
                    full.isEmpty() || wasAlwaysFull(before) ? full : "Stops being incremental. " + full,
                    work);
        }
    }

    private boolean wasAlwaysFull(ViewDefinition view) {
        try {
            return analyze(view, false).alwaysFull();
        } catch (LakeviewsException faulted) {
            return true;
        }
    }

    private Analysis analyze(ViewDefinition view, boolean drafted) {
        return parts.workers()
                .call(
                        "",
                        "analyze",
                        new ViewRequest(
                                view,
                                parts.defaults().inForce(view, drafted ? defaults : Map.of()),
                                null,
                                drafted ? new Draft(draft, deployment.adopt()) : null),
                        Analysis.class);
    }

    private void guarded(TableName name, Runnable check) {
        try {
            check.run();
        } catch (LakeviewsException e) {
            broken(
                    name.toString(),
                    Optional.ofNullable(declared.views.get(name))
                            .map(Declarations.Declared::file)
                            .orElse(""),
                    e);
        }
    }

    private void broken(String name, String file, LakeviewsException cause) {
        if (cause.failure().category() == ErrorCategory.EXTERNAL) {
            throw cause;
        }
        steps.add(new Planned(Declarations.broken(name, file, cause), () -> {}));
    }

    private void add(Deployment.Action action, Object name, String file, String detail, Runnable work) {
        steps.add(new Planned(new Deployment.Step(action, name.toString(), file, detail), work));
    }
}
