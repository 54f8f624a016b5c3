package io.lakeviews.worker;

import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.WorkerHeartbeat;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Connects the engine to its topics. A command is acknowledged on receipt; the heartbeats vouch for it after that. */
@ApplicationScoped
class WorkerService {
    private static final Duration HEARTBEAT = Duration.ofMillis(1500);

    private final String id = UUID.randomUUID().toString();
    private final Ticker heart = new Ticker("heartbeat");
    private final Events events;
    private final CommandRunner runner;

    WorkerService(Events events, EngineHost host, WorkerConfig config) {
        this.events = events;
        Executor threads = Executors.newFixedThreadPool(
                config.concurrency(),
                new com.google.common.util.concurrent.ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("refresh-%d")
                        .build());
        this.runner = new CommandRunner(
                host::engine, threads, result -> events.hint(Topics.REFRESH_RESULTS, result.viewId(), result));
    }

    void start(@Observes StartupEvent event, EngineHost host, WorkerConfig config) {
        heart.every(HEARTBEAT, () -> {
            if (host.isReady()) {
                events.hint(
                        Topics.WORKER_HEARTBEATS,
                        id,
                        new WorkerHeartbeat(id, config.address(), runner.held(), Instant.now()));
            }
        });
    }

    void stop(@Observes ShutdownEvent event) {
        heart.close();
    }

    @Incoming("worker-commands")
    @Blocking
    void onCommand(ConsumerRecord<String, String> message) {
        events.consume(message, RefreshCommand.class, runner::accept);
    }
}
