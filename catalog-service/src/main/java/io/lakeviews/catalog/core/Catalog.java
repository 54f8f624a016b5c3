package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNull;

import io.lakeviews.catalog.scheduling.Demand;
import io.lakeviews.catalog.scheduling.Memory;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.Arrangements;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.Scope;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.support.Metrics;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler with its surroundings: the database, the topics and the lake. One lock guards it all. Commands go out
 * at once; what is stored follows, and a caller hears of it only after that.
 */
@Singleton
public class Catalog {
    private static final Logger LOG = Logger.getLogger(Catalog.class);
    private static final int MAX_REQUEST_ID = 200;

    /** A run that has begun. */
    public record Started(String runId, CompletableFuture<Run> ended) {}

    record Remembered(String viewId, Memory memory) {}

    private final CatalogStore store;
    private final Events events;
    private final CatalogConfig config;
    private final Decisions decisions = new Decisions();
    private final Arrangements arrangements;
    private final InheritedProperties defaults;
    private final Event<Renamed> renames;
    private final Scheduler scheduler;
    private final RequestedViews requested;
    private final RunHistory history;
    private final OpenRuns runs;
    private final Watches watches;
    private final Intents intents;
    private final Ticker storing = new Ticker("catalog-store");
    private final Queue<Runnable> afterStoring = new ConcurrentLinkedQueue<>();
    /** Definitions that have just taken effect, each under the name that its view had before. */
    private final Map<TableName, ViewSpec> installed = new HashMap<>();

    private boolean redefined = true;

    Catalog(
            CatalogStore store,
            Arrangements arrangements,
            InheritedProperties defaults,
            Events events,
            Event<Renamed> renames,
            ServerConfig server,
            CatalogConfig config) {
        this.store = store;
        this.events = events;
        this.config = config;
        this.arrangements = arrangements;
        this.defaults = defaults;
        this.renames = renames;
        this.scheduler = new Scheduler(InstantSource.system(), decisions, config.reloadGrace());
        this.requested = new RequestedViews(scheduler, server.openLake());
        this.history = new RunHistory(store);
        this.runs = new OpenRuns(store);
        this.intents = new Intents(store, scheduler, requested, runs);
        this.watches = new Watches(server.openLake(), scheduler, events);
    }

    /** Loads what was stored, and takes up what a stop interrupted. */
    public synchronized void restore(Predicate<TableName> scheduled) {
        Map<String, Memory> memories = store.all(CatalogStore.Kind.MEMORY, Remembered.class).stream()
                .collect(Collectors.toMap(Remembered::viewId, Remembered::memory));
        store.all(CatalogStore.Kind.VIEW, ViewSpec.class).forEach(view -> {
            scheduler.put(view, memories.getOrDefault(view.id(), Memory.NONE));
            showLag(view.name());
        });
        scheduler.triggers().paused().addAll(arrangements.all(CatalogStore.Kind.PAUSE, String.class));
        scheduler.triggers().setScheduled(scheduled);
        watches.update();
        List<Run> interrupted =
                store.runs(new CatalogStore.RunFilter(Run.Status.InProgress.name(), "", "", Integer.MAX_VALUE, 0));
        intents.resume();
        for (Run run : interrupted) {
            if (run.request() == null) {
                store.put(run.with(
                        Run.Status.Cancelled,
                        Instant.now(),
                        Failure.of(
                                CommonError.CANCELLED,
                                "The catalog stopped during this run. Later runs take up its changes.")));
            } else {
                begin(run.runId(), run.request(), run.schedule(), Map.of());
            }
        }
        Metrics.registry().gauge("mlv_queue_depth", () -> read(Scheduler::queueDepth));
        settle();
        tick();
    }

    public synchronized <T> T read(Function<Scheduler, T> reader) {
        return reader.apply(scheduler);
    }

    /** Tells the scheduler something, and acts on it. */
    public synchronized void change(java.util.function.Consumer<Scheduler> change) {
        change.accept(scheduler);
        settle();
    }

    public synchronized ViewSpec view(TableName name) {
        return requested.named(name);
    }

    public synchronized boolean isShortcut(TableName source) {
        return watches.isShortcut(source);
    }

    public void onChange(SourceChange change) {
        change(known -> watches.onChange(change));
    }

    public void tick() {
        change(known -> {
            known.tick();
            runs.all().stream()
                    .filter(run -> run.startedAt().plus(config.runTimeLimit()).isBefore(Instant.now()))
                    .forEach(run -> known.cancel(run.runId()));
        });
    }

    public void reconcile() {
        change(known -> watches.probe(known.views()));
        store.pruneRuns(Instant.now().minus(config.history()));
        arrangements.copyMissing();
    }

    public synchronized void announceWatches() {
        watches.announceAll();
    }

    /** A request that cannot be met gives a run that has failed. A repeated request id gives the first run. */
    public Started start(RefreshRequest request, @Nullable String schedule, Map<String, String> properties) {
        if (request.requestId() != null && request.requestId().length() > MAX_REQUEST_ID) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST, "requestId may have at most " + MAX_REQUEST_ID + " characters.");
        }
        Map<String, SourceHead> listed = listFolders(() -> heldBack(request));
        synchronized (this) {
            listed.forEach((key, head) -> scheduler.observe(key, head, null));
            Optional<Run> earlier = Optional.ofNullable(request.requestId()).flatMap(store::runOfRequest);
            Started started = earlier.map(run -> new Started(run.runId(), CompletableFuture.completedFuture(run)))
                    .orElseGet(() -> begin(UUID.randomUUID().toString(), request, schedule, properties));
            settle();
            return started;
        }
    }

    /** For a request from Kafka, which may be acknowledged once this returns. Gives the run's id. */
    public String accept(RefreshRequest request) {
        String run = start(request, null, Map.of()).runId();
        store.flush();
        return run;
    }

    public synchronized Optional<Run> run(String id) {
        return runs.find(id)
                .or(() -> store.run(id))
                .map(run -> history.shown(List.of(run), scheduler.views()).get(0));
    }

    /** Newest first. The scope counts only if the filter names no view. */
    public List<Run> runs(Scope scope, CatalogStore.RunFilter filter) {
        List<ViewSpec> views = read(Scheduler::views);
        return filter.view().isEmpty() && !scope.prefix().isEmpty()
                ? history.shown(store.runsIn(scope, filter), views)
                : history.find(filter, views);
    }

    public Started define(ViewSpec candidate, RefreshCommand.Action action) {
        String id = UUID.randomUUID().toString();
        Map<String, SourceHead> listed = listFolders(() -> List.of(candidate));
        synchronized (this) {
            listed.forEach((key, head) -> scheduler.observe(key, head, null));
            watches.probe(requested.withUpstream(List.of(candidate)));
            scheduler.define(id, candidate, action);
            Started started = new Started(id, runs.open(id, Run.Trigger.Definition, null, null));
            settle();
            return started;
        }
    }

    public Started drop(ViewSpec view, RefreshCommand.Action action) {
        return intend(new Intents.Intent(view, action, null, List.of()));
    }

    public Started rename(ViewSpec view, ViewSpec renamed, List<ViewSpec> dependants) {
        return intend(new Intents.Intent(view, RefreshCommand.Action.RENAME, renamed, dependants));
    }

    /** After a default has changed. A definition on trial gets it when the trial ends. */
    public void applyDefaults() {
        change(known -> known.views().forEach(this::applyDefaults));
        store.flush();
    }

    /** Takes in views whose tables exist. */
    public void recover(Map<ViewSpec, Memory> views) {
        change(known -> views.forEach((view, memory) -> {
            known.put(view, memory);
            redefined = true;
            added(view);
            decisions.remember(view, memory);
        }));
        store.flush();
    }

    public void setPaused(List<String> names, boolean paused) {
        change(known -> names.forEach(name -> setPaused(name, paused)));
        arrangements.flush();
    }

    /** Checks a request that is to be stored in place of another, if any, whose views may have been dropped. */
    public synchronized void checkToStore(RefreshRequest request, @Nullable RefreshRequest stored) {
        requested.checkToStore(request, stored);
    }

    /** A stored request without the views that have been dropped since, unless they all have. */
    public synchronized RefreshRequest surviving(RefreshRequest request) {
        return requested.surviving(request).orElse(request);
    }

    /** The views that a request names, without their upstream views. Refuses a request that could not run. */
    public synchronized List<ViewSpec> chosen(RefreshRequest request) {
        return requested.chosen(request);
    }

    @PreDestroy
    void stop() {
        storing.close();
    }

    private Started begin(
            String id, RefreshRequest request, @Nullable String schedule, Map<String, String> properties) {
        Started started = new Started(
                id, runs.open(id, schedule == null ? Run.Trigger.Request : Run.Trigger.Schedule, schedule, request));
        try {
            if (schedule != null
                    && runs.all().stream()
                                    .filter(run -> schedule.equals(run.schedule()))
                                    .count()
                            > 1) {
                afterStoring.add(runs.close(
                        id,
                        Run.Status.Skipped,
                        Failure.of(CommonError.CANCELLED, "The schedule's previous run is still in progress.")));
                return started;
            }
            if (schedule != null && requested.surviving(request).isEmpty()) {
                afterStoring.add(
                        runs.close(
                                id,
                                Run.Status.Skipped,
                                Failure.of(
                                        CommonError.VIEW_NOT_FOUND,
                                        "All of the schedule's views have been dropped. Create them again, or change the schedule.")));
                return started;
            }
            List<ViewSpec> views = requested.chosen(schedule == null ? request : surviving(request));
            Set<TableName> names =
                    views.stream().map(ViewSpec::name).collect(Collectors.toCollection(LinkedHashSet::new));
            watches.probe(requested.withUpstream(views));
            scheduler.request(
                    new Demand(
                            id,
                            RefreshCommand.Cause.REQUEST,
                            Instant.now(),
                            "full".equalsIgnoreCase(request.mode()) ? names::contains : view -> false,
                            !Objects.equals(request.upstream(), false),
                            properties),
                    names);
        } catch (LakeviewsException e) {
            afterStoring.add(runs.close(id, Run.Status.Failed, e.failure()));
        }
        return started;
    }

    /**
     * A detector may report a file only after a refresh has loaded it, and a view that does not follow changes would
     * then be stale for nothing. So the catalog lists such a view's folder before it asks for the refresh.
     */
    private Map<String, SourceHead> listFolders(Supplier<List<ViewSpec>> views) {
        return Watches.list(read(known -> watches.folders(views.get())));
    }

    /** The views of a request that a change does not refresh at once. */
    private List<ViewSpec> heldBack(RefreshRequest request) {
        try {
            return requested.withUpstream(requested.chosen(surviving(request))).stream()
                    .filter(view -> scheduler.isBoundary(view.name()))
                    .toList();
        } catch (LakeviewsException e) {
            // Its run records the refusal.
            return List.of();
        }
    }

    private void setPaused(String name, boolean paused) {
        if (paused) {
            scheduler.triggers().paused().add(name);
            arrangements.put(CatalogStore.Kind.PAUSE, name);
        } else {
            scheduler.triggers().paused().remove(name);
            arrangements.delete(CatalogStore.Kind.PAUSE, name);
        }
    }

    private void follow(Renamed rename) {
        if (scheduler.triggers().paused().contains(rename.from().toString())) {
            setPaused(rename.from().toString(), false);
            setPaused(rename.to().toString(), true);
        }
        history.follow(rename);
        renames.fire(rename);
        storing.soon(arrangements::flush);
    }

    private void applyDefaults(ViewSpec view) {
        if (!view.properties().equals(defaults.inForce(view.definition()))) {
            store(view);
        }
    }

    private Started intend(Intents.Intent intent) {
        intents.record(intent);
        synchronized (this) {
            Started started = intents.submit(intent);
            settle();
            return started;
        }
    }

    private void store(ViewSpec declared) {
        ViewSpec view = declared.with(declared.definition(), defaults.inForce(declared.definition()));
        scheduler.put(view, Memory.NONE);
        store.put(CatalogStore.Kind.VIEW, view.id(), view);
    }

    private void settle() {
        if (redefined) {
            redefined = false;
            Map<TableName, ViewSpec> views = Map.copyOf(installed);
            installed.clear();
            views.forEach((before, view) -> {
                applyDefaults(view);
                if (!before.equals(view.name())) {
                    follow(new Renamed(view.id(), before, view.name()));
                }
            });
            intents.finish(this::store);
            watches.update();
        }
        scheduler.advance();
        afterStoring.addAll(runs.closeFinished(scheduler::isOpen));
        if (store.hasPending() || !afterStoring.isEmpty()) {
            storing.soon(this::flush);
        }
    }

    private void flush() {
        List<Runnable> callers = List.copyOf(afterStoring);
        store.flush();
        afterStoring.removeAll(callers);
        callers.forEach(Runnable::run);
    }

    private void added(ViewSpec view) {
        store.put(CatalogStore.Kind.VIEW, view.id(), view);
        showLag(view.name());
    }

    private void showLag(TableName view) {
        Metrics.registry()
                .gauge(
                        "mlv_view_lag_seconds",
                        () -> read(known -> known.view(view)
                                .map(spec -> known.freshness(view).lag().toMillis() / 1000.0)
                                .orElse(0.0)),
                        Metrics.view(view));
    }

    private final class Decisions implements Scheduler.Effects {
        @Override
        public void send(String runId, RefreshCommand command) {
            // A command that is held back is resent, like one that was lost.
            if (store.lease().isTrusted()) {
                events.hint(Topics.REFRESH_COMMANDS, command.viewId(), command);
            }
            runs.steps(runId);
        }

        @Override
        public void ended(String runId, Run.Step step) {
            runs.steps(runId).add(step);
            if (step.status() == Run.Status.Failed) {
                LOG.infof(
                        "%s failed with %s in run %s",
                        step.view(), requireNonNull(step.failure()).code(), runId);
            }
        }

        @Override
        public void remember(ViewSpec view, Memory memory) {
            store.put(CatalogStore.Kind.MEMORY, view.id(), new Remembered(view.id(), memory));
        }

        @Override
        public void redefined(Optional<ViewSpec> before, Optional<ViewSpec> after) {
            redefined = true;
            before.ifPresent(view -> {
                store.delete(CatalogStore.Kind.VIEW, view.id());
                store.delete(CatalogStore.Kind.MEMORY, view.id());
                Metrics.forget(view.name(), "mlv_view_lag_seconds"::equals);
            });
            after.ifPresent(view -> {
                added(view);
                installed.put(before.orElse(view).name(), view);
            });
        }

        @Override
        public void reshaped(ViewSpec view) {
            store.put(CatalogStore.Kind.VIEW, view.id(), view);
        }

        @Override
        public Optional<Instant> committedAt(TableName table, long version) {
            return watches.committedAt(table, version);
        }
    }
}
