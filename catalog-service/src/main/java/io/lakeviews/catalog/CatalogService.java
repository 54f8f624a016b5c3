package io.lakeviews.catalog;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.CatalogConfig;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.WorkerHeartbeat;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Starts the catalog, and connects it to its topics and timers. */
@Readiness
@ApplicationScoped
class CatalogService implements HealthCheck {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration FOLDER_CHECK = Duration.ofMinutes(10);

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
    private final CompletableFuture<Catalog> restored = new CompletableFuture<>();

    CatalogService(
            ServerConfig server,
            Events events,
            Workers workers,
            Instance<Catalog> catalog,
            Instance<CatalogStore> store) {
        this.enabled = server.services().contains(Service.CATALOG);
        this.events = events;
        this.workers = workers;
        this.catalog = catalog;
        this.store = store;
    }

    void start(@Observes StartupEvent event, CatalogConfig config, Instance<Schedules> schedules) {
        if (!enabled) {
            return;
        }
        Catalog running = catalog.get();
        CatalogStore stored = store.get();
        Schedules timetable = schedules.get();
        running.restore(timetable::covers);
        restored.complete(running);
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
        timers.every(FOLDER_CHECK, running::announceFolders);
        outbox.every(TICK, () -> stored.relay(run -> events.publish(Topics.RUN_EVENTS, run.runId(), run)));
    }

    void stop(@Observes ShutdownEvent event) {
        timers.close();
        outbox.close();
    }

    private List<LagReport> lagReports(Scheduler scheduler) {
        return scheduler.views().stream()
                .flatMap(view -> view
                        .targetLag()
                        .map(target -> new LagReport(
                                view.name(),
                                scheduler.freshness(view.name()).lag().toSeconds(),
                                target.toSeconds()))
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
                .status(!enabled || workers.anyAlive())
                .build();
    }

    @Incoming("catalog-changes")
    @Blocking
    void onChange(ConsumerRecord<String, String> message) {
        events.consume(message, SourceChange.class, restored.join()::onChange);
    }

    @Incoming("catalog-results")
    @Blocking
    void onResult(ConsumerRecord<String, String> message) {
        events.consume(
                message,
                RefreshResult.class,
                result -> restored.join().change(scheduler -> scheduler.onResult(result)));
    }

    @Incoming("catalog-heartbeats")
    @Blocking
    void onHeartbeat(ConsumerRecord<String, String> message) {
        events.consume(message, WorkerHeartbeat.class, heartbeat -> {
            workers.onHeartbeat(heartbeat);
            restored.join().change(scheduler -> scheduler.onHeartbeat(heartbeat.commandIds()));
        });
    }

    @Incoming("catalog-requests")
    @Blocking
    void onRequest(ConsumerRecord<String, String> message) {
        events.consume(message, RefreshRequest.class, request -> {
            restored.join().start(request, null, Map.of());
            store.get().flush();
        });
    }
}
