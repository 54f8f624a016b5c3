package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Striped;
import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.Draft;
import io.lakeviews.contracts.engine.RewriteRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ViewDefinition;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Creates, changes and drops views. Each call waits for its outcome. Thread-safe. */
@Singleton
class ViewStatements {
    private final Catalog catalog;
    private final Workers workers;
    private final Defaults defaults;
    /** One definition statement at a time for each name. */
    private final Striped<Lock> names = Striped.lazyWeakLock(4096);

    ViewStatements(Catalog catalog, Workers workers, Defaults defaults) {
        this.catalog = catalog;
        this.workers = workers;
        this.defaults = defaults;
    }

    SqlResult create(ViewDefinition declared, ViewSqlParser.CreateViewContext how, String session) {
        return locked(List.of(declared.name()), () -> {
            Optional<ViewSpec> old = catalog.read(scheduler -> scheduler.view(declared.name()));
            ViewDefinition view = old.map(known -> Definitions.replacing(known.definition(), declared))
                    .orElse(declared);
            if (how.EXPLAIN() != null) {
                return analyze(view, session).explanation();
            }
            if (old.isPresent() && how.REPLACE() == null) {
                if (how.EXISTS() == null) {
                    throw exists(view.name());
                }
                boolean same = view.withQuery("").equals(old.get().definition().withQuery(""));
                return Tables.metrics(
                        view.name(),
                        last(view.name()).unchanged(Reason.UP_TO_DATE, "The view exists, so nothing was done."),
                        same ? "" : "Its definition differs from this one; use OR REPLACE to change it.");
            }
            return define(view, old, session, RefreshCommand.Action.REFRESH);
        });
    }

    SqlResult deploy(ViewDefinition declared, boolean adopt) {
        return locked(List.of(declared.name()), () -> {
            Optional<ViewSpec> old = catalog.read(scheduler -> scheduler.view(declared.name()));
            return define(
                    old.map(known -> Definitions.replacing(known.definition(), declared))
                            .orElse(declared),
                    old,
                    "",
                    adopt ? RefreshCommand.Action.ADOPT : RefreshCommand.Action.REFRESH);
        });
    }

    private SqlResult define(
            ViewDefinition view, Optional<ViewSpec> old, String session, RefreshCommand.Action action) {
        Analysis analysis = workers.call(
                session,
                "analyze",
                new ViewRequest(
                        view,
                        defaults.inForce(view),
                        session,
                        action == RefreshCommand.Action.ADOPT ? new Draft(Map.of(), true) : null),
                Analysis.class);
        // The same text can mean other tables in another context.
        ViewDefinition candidate =
                old.filter(known -> !known.sources().equals(analysis.sources())).isPresent()
                        ? view.withDigest(UUID.randomUUID().toString())
                        : view;
        RefreshOutcome outcome = outcome(
                catalog.define(
                        new ViewSpec(
                                candidate,
                                defaults.inForce(view),
                                analysis.sources(),
                                analysis.folder(),
                                analysis.columns()),
                        action),
                view.name());
        List<TableName> broken =
                old.filter(known -> !known.columns().equals(analysis.columns())).isEmpty()
                        ? List.of()
                        : readers(view.name()).stream()
                                .filter(reader -> !resolves(reader, session))
                                .map(ViewSpec::name)
                                .toList();
        return Tables.metrics(view.name(), outcome, faulted(broken));
    }

    SqlResult explain(TableName name, String session) {
        return analyze(catalog.view(name).definition(), session).explanation();
    }

    SqlResult refresh(TableName name, String mode) {
        return Tables.metrics(
                name, outcome(catalog.start(RefreshRequest.of(List.of(name), mode), null, Map.of()), name), "");
    }

    SqlResult alter(TableName name, ViewSqlParser.PropertyChangeContext change, String session) {
        return locked(List.of(name), () -> {
            ViewSpec old = catalog.view(name);
            return define(
                    old.definition()
                            .withProperties(
                                    PropertyRules.changed(old.definition().properties(), change)),
                    Optional.of(old),
                    session,
                    RefreshCommand.Action.REFRESH);
        });
    }

    synchronized SqlResult alterDefaults(String scope, ViewSqlParser.PropertyChangeContext change) {
        Map<String, String> properties = PropertyRules.changed(defaults.of(scope), change);
        workers.checkProperties(properties);
        defaults.set(scope, properties);
        catalog.applyDefaults();
        return SqlResult.EMPTY;
    }

    SqlResult drop(TableName name, RefreshCommand.Action action) {
        return locked(List.of(name), () -> {
            completed(catalog.drop(catalog.view(name), action));
            return Tables.message(("Dropped " + name + ". "
                            + faulted(readers(name).stream().map(ViewSpec::name).toList()))
                    .strip());
        });
    }

    SqlResult rename(TableName from, TableName to, String session) {
        return locked(
                Stream.concat(Stream.of(from, to), readers(from).stream().map(ViewSpec::name))
                        .toList(),
                () -> {
                    ViewSpec view = catalog.view(from);
                    if (catalog.read(scheduler -> scheduler.view(to)).isPresent()) {
                        throw exists(to);
                    }
                    if (!NameContext.of(from)
                            .lakehouseName()
                            .equals(NameContext.of(to).lakehouseName())) {
                        throw new LakeviewsException(
                                CommonError.INVALID_NAME,
                                "A view is renamed within its lakehouse. To move it, create it there and drop this one.");
                    }
                    List<ViewSpec> dependants = readers(from).stream()
                            .map(reader -> new ViewSpec(
                                    workers.call(
                                            session,
                                            "rewrite",
                                            new RewriteRequest(reader.definition(), from, to),
                                            ViewDefinition.class),
                                    reader.properties(),
                                    reader.sources().stream()
                                            .map(source -> source.equals(from) ? to : source)
                                            .distinct()
                                            .toList(),
                                    reader.folder(),
                                    reader.columns()))
                            .toList();
                    completed(catalog.rename(
                            view, view.with(view.definition().withName(to), view.properties()), dependants));
                    return Tables.message("Renamed " + from + " to " + to + "."
                            + (dependants.isEmpty()
                                    ? ""
                                    : " Views that now read it by that name: "
                                            + dependants.stream()
                                                    .map(reader -> reader.name().toString())
                                                    .collect(joining(", "))
                                            + "."));
                });
    }

    private Analysis analyze(ViewDefinition view, String session) {
        return workers.call(
                session, "analyze", new ViewRequest(view, defaults.inForce(view), session, null), Analysis.class);
    }

    private boolean resolves(ViewSpec view, String session) {
        try {
            workers.call(session, "analyze", ViewRequest.of(view.definition(), view.properties()), Analysis.class);
            return true;
        } catch (LakeviewsException e) {
            return false;
        }
    }

    private List<ViewSpec> readers(TableName name) {
        return catalog.read(scheduler -> scheduler.readers(name));
    }

    private RefreshOutcome last(TableName name) {
        return requireNonNull(requireNonNull(catalog.read(scheduler -> scheduler.freshness(name))
                        .memory()
                        .last())
                .outcome());
    }

    private static RefreshOutcome outcome(Catalog.Started started, TableName view) {
        Run run = started.ended().join();
        return run.views().stream()
                .filter(step -> step.view().equals(view))
                .map(Run.Step::outcome)
                .filter(Objects::nonNull)
                .findAny()
                .orElseThrow(() -> failure(run, view));
    }

    private static void completed(Catalog.Started started) {
        Run run = started.ended().join();
        if (run.failure() != null) {
            throw new LakeviewsException(run.failure(), null);
        }
    }

    /** The view's own failure, or else that of the upstream view which stopped it. */
    private static LakeviewsException failure(Run run, TableName view) {
        return run.views().stream()
                .filter(step -> step.status() == Run.Status.Failed)
                .max(Comparator.comparing(step -> step.view().equals(view)))
                .map(step -> {
                    Failure cause = requireNonNull(step.failure());
                    return new LakeviewsException(
                            new Failure(cause.code(), cause.category(), step.view() + ": " + cause.message()), null);
                })
                .orElseGet(() -> new LakeviewsException(requireNonNull(run.failure()), null));
    }

    static String faulted(List<TableName> views) {
        return views.isEmpty()
                ? ""
                : "These views keep their rows, and are faulted until they resolve again: "
                        + views.stream().map(TableName::toString).collect(joining(", ")) + ".";
    }

    private static LakeviewsException exists(TableName name) {
        return new LakeviewsException(
                ViewError.VIEW_ALREADY_EXISTS,
                "The view " + name + " exists. Use CREATE OR REPLACE, or choose another name.");
    }

    private SqlResult locked(List<TableName> views, Supplier<SqlResult> work) {
        Iterable<Lock> locks = names.bulkGet(views);
        locks.forEach(Lock::lock);
        try {
            return work.get();
        } catch (CompletionException e) {
            throw e.getCause() instanceof LakeviewsException cause ? cause : e;
        } finally {
            locks.forEach(Lock::unlock);
        }
    }
}
