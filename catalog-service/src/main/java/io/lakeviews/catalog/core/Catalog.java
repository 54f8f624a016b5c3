package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNull;

import io.lakeviews.catalog.scheduling.Demand;
import io.lakeviews.catalog.scheduling.Memory;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.support.Metrics;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import jakarta.annotation.PreDestroy;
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

    /** A drop or rename that was asked for and must be finished, even after a crash. {@code dependants} are rewritten for the new name. */
    record Intent(
            ViewSpec view,
            RefreshCommand.Action action,
            @Nullable ViewSpec renamed,
            List<ViewSpec> dependants) {}

    private final CatalogStore store;
    private final Events events;
    private final CatalogConfig config;
    private final Decisions decisions = new Decisions();
    private final Scheduler scheduler = new Scheduler(InstantSource.system(), decisions);
    private final RequestedViews requested = new RequestedViews(scheduler);
    private final OpenRuns runs;
    private final Watches watches;
    private final Map<String, Intent> intents = new HashMap<>();
    private final Ticker storing = new Ticker("catalog-store");
    private final Queue<Runnable> afterStoring = new ConcurrentLinkedQueue<>();
    private boolean redefined = true;

    Catalog(CatalogStore store, Events events, ServerConfig server, CatalogConfig config) {
        this.store = store;
        this.events = events;
        this.config = config;
        this.runs = new OpenRuns(store);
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
        scheduler.triggers().paused().addAll(store.all(CatalogStore.Kind.PAUSE, String.class));
        scheduler.triggers().setScheduled(scheduled);
        watches.update();
        List<Run> interrupted =
                store.runs(new CatalogStore.RunFilter(Run.Status.InProgress.name(), "", "", Integer.MAX_VALUE, 0));
        store.all(CatalogStore.Kind.INTENT, Intent.class).forEach(this::submit);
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
    }

    public synchronized void announceWatches() {
        watches.announceAll();
    }

    /** A request that cannot be met gives a run that has failed. A repeated request id gives the first run. */
    public synchronized Started start(
            RefreshRequest request, @Nullable String schedule, Map<String, String> properties) {
        if (request.requestId() != null && request.requestId().length() > MAX_REQUEST_ID) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST, "requestId may have at most " + MAX_REQUEST_ID + " characters.");
        }
        Optional<Run> earlier = Optional.ofNullable(request.requestId()).flatMap(store::runOfRequest);
        Started started = earlier.map(run -> new Started(run.runId(), CompletableFuture.completedFuture(run)))
                .orElseGet(() -> begin(UUID.randomUUID().toString(), request, schedule, properties));
        settle();
        return started;
    }

    /** For a request from Kafka, which may be acknowledged once this returns. Gives the run's id. */
    public String accept(RefreshRequest request) {
        String run = start(request, null, Map.of()).runId();
        store.flush();
        return run;
    }

    public synchronized Optional<Run> run(String id) {
        return runs.find(id).or(() -> store.run(id));
    }

    public synchronized Started define(ViewSpec candidate, RefreshCommand.Action action) {
        String id = UUID.randomUUID().toString();
        watches.probe(requested.withUpstream(List.of(candidate)));
        scheduler.define(id, candidate, action);
        Started started = new Started(id, runs.open(id, Run.Trigger.Definition, null, null));
        settle();
        return started;
    }

    public Started drop(ViewSpec view, RefreshCommand.Action action) {
        return intend(new Intent(view, action, null, List.of()));
    }

    public Started rename(ViewSpec view, ViewSpec renamed, List<ViewSpec> dependants) {
        return intend(new Intent(view, RefreshCommand.Action.RENAME, renamed, dependants));
    }

    /** Changes definitions that need no trial. */
    public void put(List<ViewSpec> views) {
        change(known -> views.stream()
                .filter(view -> known.view(view.name()).isPresent())
                .forEach(this::store));
        store.flush();
    }

    /** Takes in views whose tables exist. */
    public void recover(Map<ViewSpec, Memory> views) {
        change(known -> views.forEach((view, memory) -> {
            known.put(view, memory);
            decisions.redefined(Optional.empty(), Optional.of(view));
            decisions.remember(view, memory);
        }));
        store.flush();
    }

    public void setPaused(List<String> names, boolean paused) {
        change(known -> names.forEach(name -> {
            if (paused) {
                known.triggers().paused().add(name);
                store.put(CatalogStore.Kind.PAUSE, name, name);
            } else {
                known.triggers().paused().remove(name);
                store.delete(CatalogStore.Kind.PAUSE, name);
            }
        }));
        store.flush();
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
            List<ViewSpec> views = requested.chosen(request);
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

    private Started intend(Intent intent) {
        store.put(CatalogStore.Kind.INTENT, intent.view().id(), intent);
        store.flush();
        synchronized (this) {
            Started started = submit(intent);
            settle();
            return started;
        }
    }

    private Started submit(Intent intent) {
        String id = UUID.randomUUID().toString();
        String viewId = intent.view().id();
        try {
            scheduler.submit(id, view(intent.view().name()).name(), intent.action(), intent.renamed());
        } catch (LakeviewsException e) {
            store.delete(CatalogStore.Kind.INTENT, viewId);
            return new Started(id, CompletableFuture.failedFuture(e));
        }
        intents.put(viewId, intent);
        return new Started(id, runs.open(id, Run.Trigger.Definition, null, null).whenComplete((run, failure) -> {
            store.delete(CatalogStore.Kind.INTENT, viewId);
            store.flush();
        }));
    }

    private void store(ViewSpec view) {
        scheduler.put(view, Memory.NONE);
        store.put(CatalogStore.Kind.VIEW, view.id(), view);
    }

    private void settle() {
        if (redefined) {
            redefined = false;
            intents.values().removeIf(intent -> {
                boolean done = scheduler.view(intent.view().name()).isEmpty();
                intent.dependants().stream()
                        .filter(view -> done && scheduler.view(view.name()).isPresent())
                        .forEach(this::store);
                return done;
            });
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
                store.put(CatalogStore.Kind.VIEW, view.id(), view);
                showLag(view.name());
            });
        }
    }
}
