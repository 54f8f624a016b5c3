package io.lakeviews.catalog;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.CatalogConfig;
import io.lakeviews.catalog.core.MetricsBarrier;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.catalog.store.Lease;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.MetricsSync;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.WorkerHeartbeat;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.http.Peers;
import io.lakeviews.support.kafka.Events;
import io.lakeviews.support.kafka.TopicSetup;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Makes this catalog the active one when it gets the lease, and connects it to its topics and timers. */
@Readiness
@jakarta.enterprise.inject.Default
@ApplicationScoped
class CatalogService implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(CatalogService.class);
    private static final int DEPOSED = 3;
    private static final Duration TOPIC_CHECK = Duration.ofSeconds(5);
    private static final Duration TICK = Duration.ofMillis(500);
    /** Makes up for a watch or a folder's change that never reached the broker. */
    private static final Duration WATCH_REPEAT = Duration.ofMinutes(10);

    private static final Duration LAG_CHECK = Duration.ofSeconds(5);

    private final Set<TableName> reportedOnTime = new HashSet<>();
    private final boolean enabled;
    private final Events events;
    private final Workers workers;
    /** Lazy, so that a process without the catalog never opens its database. */
    private final Instance<Catalog> catalog;

    private final Instance<CatalogStore> store;
    private final Ticker timers = new Ticker("catalog");
    private final Ticker outbox = new Ticker("catalog-outbox");
    private final Ticker leasing = new Ticker("catalog-lease");
    private final Ticker topics = new Ticker("catalog-topics");
    private final Peers peers;
    private final MetricsBarrier metricsTable;
    private final CompletableFuture<Lease> lease = new CompletableFuture<>();
    private final CompletableFuture<Catalog> restored = new CompletableFuture<>();
    private Set<Uuid> topicsSeen = Set.of();
    private Set<Uuid> topicsAnnouncedTo = Set.of();

    CatalogService(
            ServerConfig server,
            Events events,
            Workers workers,
            Peers peers,
            MetricsBarrier metricsTable,
            Instance<Catalog> catalog,
            Instance<CatalogStore> store) {
        this.peers = peers;
        this.metricsTable = metricsTable;
        this.enabled = server.services().contains(Service.CATALOG);
        this.events = events;
        this.workers = workers;
        this.catalog = catalog;
        this.store = store;
    }

    void start(
            @Observes StartupEvent event,
            CatalogConfig config,
            Instance<Schedules> schedules,
            @io.smallrye.common.annotation.Identifier("default-kafka-broker") Map<String, Object> kafka) {
        if (!enabled) {
            return;
        }
        Lease ours = store.get().lease();
        lease.complete(ours);
        leasing.every(Lease.BEAT, () -> {
            if (!ours.beat()) {
                depose("Another catalog has taken over");
            }
        });
        timers.every(TICK.dividedBy(2), () -> {
            if (ours.isHeld() && !restored.isDone()) {
                try {
                    activate(config, schedules.get(), Admin.create(kafka));
                } catch (RuntimeException e) {
                    depose("The catalog could not be loaded (" + e + ")");
                }
            }
        });
    }

    Optional<Catalog> active() {
        return restored.isDone() ? Optional.of(restored.join()) : Optional.empty();
    }

    /** The active catalog, if it is another. */
    Optional<URI> other() {
        return lease.isDone() ? lease.join().other() : Optional.empty();
    }

    /** What this process holds in memory is out of date, and it must write nothing more. */
    private static void depose(String why) {
        LOG.errorf("%s, so this one stops. Start it again, and it stands by.", why);
        Runtime.getRuntime().halt(DEPOSED);
    }

    private void activate(CatalogConfig config, Schedules timetable, Admin admin) {
        Catalog running = catalog.get();
        CatalogStore stored = store.get();
        stored.continueOutbox();
        running.restore(timetable::covers);
        restored.complete(running);
        topics.every(TOPIC_CHECK, () -> keepTopics(admin, running));
        timers.every(TICK, () -> {
            running.tick();
            timetable.fireDue(Instant.now());
            if (workers.anyAlive()) {
                running.change(Scheduler::resendSilent);
            }
        });
        timers.every(config.reconcileInterval(), running::reconcile);
        timers.every(
                LAG_CHECK,
                () -> running.read(this::lagReports)
                        .forEach(lag -> events.hint(Topics.VIEW_LAGS, lag.view().toString(), lag)));
        timers.every(WATCH_REPEAT, WATCH_REPEAT, running::announceWatches);
        outbox.every(TICK, () -> stored.relay(run -> events.publish(Topics.RUN_EVENTS, run.runId(), run)));
    }

    void stop(@Observes ShutdownEvent event) {
        Stream.of(timers, outbox, topics, leasing).forEach(Ticker::close);
    }

    /**
     * Any service that starts creates missing topics too, so only a new id tells that messages were lost. The watches
     * follow one check later, when the detectors have noticed that their topic is new.
     */
    private void keepTopics(Admin admin, Catalog running) {
        try {
            Set<Uuid> now = TopicSetup.ensure(admin);
            if (now.equals(topicsSeen) && !now.equals(topicsAnnouncedTo)) {
                running.announceWatches();
                topicsAnnouncedTo = now;
            }
            topicsSeen = now;
        } catch (ExecutionException e) {
            LOG.warnf("The topics could not be checked: %s", e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<LagReport> lagReports(Scheduler scheduler) {
        return scheduler.views().stream()
                .flatMap(view -> view
                        .targetLag()
                        .map(target -> new LagReport(
                                view.name(),
                                scheduler.freshness(view.name()).lag().toSeconds(),
                                target.toSeconds(),
                                view.id()))
                        .stream())
                .filter(lag -> {
                    if (lag.missed()) {
                        reportedOnTime.remove(lag.view());
                    }
                    return lag.missed() || reportedOnTime.add(lag.view());
                })
                .toList();
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("workers")
                .status(!enabled || (workers.anyAlive() && (restored.isDone() || other().isPresent())))
                .build();
    }

    @Incoming("catalog-changes")
    @Blocking
    void onChange(ConsumerRecord<String, String> message) {
        events.consume(message, SourceChange.class, change -> reading().ifPresent(running -> running.onChange(change)));
    }

    @Incoming("catalog-results")
    @Blocking
    void onResult(ConsumerRecord<String, String> message) {
        if (MetricsSync.KEY.equals(message.key())) {
            events.consume(message, MetricsSync.class, metricsTable::onSync);
            return;
        }
        metricsTable.onResult();
        events.consume(
                message,
                RefreshResult.class,
                result -> reading().ifPresent(running -> running.change(scheduler -> scheduler.onResult(result))));
    }

    @Incoming("catalog-heartbeats")
    @Blocking
    void onHeartbeat(ConsumerRecord<String, String> message) {
        events.consume(message, WorkerHeartbeat.class, heartbeat -> {
            workers.onHeartbeat(heartbeat);
            active().ifPresent(running ->
                    running.change(scheduler -> scheduler.onHeartbeat(heartbeat.workerId(), heartbeat.commandIds())));
        });
    }

    @Incoming("catalog-requests")
    @Blocking
    void onRequest(ConsumerRecord<String, String> message) {
        events.consume(message, RefreshRequest.class, request -> {
            active().ifPresentOrElse(
                            running -> running.accept(request),
                            () -> Peers.read(
                                    peers.askCatalog(
                                            other().orElseThrow(() -> new LakeviewsException(
                                                            CommonError.UNAVAILABLE, "No catalog is active."))
                                                    .resolve("/internal/catalog/requests"),
                                            request),
                                    String[].class));
        });
    }

    /** A catalog that is being loaded has already asked for what now comes. A standby needs none of it. */
    private Optional<Catalog> reading() {
        return lease.join().isHeld() ? Optional.of(restored.join()) : Optional.empty();
    }
}
