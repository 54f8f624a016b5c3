package io.lakeviews.worker;

import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.engine.NotebookAccess;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.http.Peers;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Starts the engine in the background, starts another if its Spark stops, and reports when one is ready. */
@Readiness
@Default
@ApplicationScoped
class EngineHost implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(EngineHost.class);

    private final ServerConfig server;
    private final WorkerConfig worker;
    private final Peers peers;
    private final Ticker supervisor = new Ticker("engine");
    private volatile CompletableFuture<Engine> engine = new CompletableFuture<>();

    EngineHost(ServerConfig server, WorkerConfig worker, Peers peers) {
        this.server = server;
        this.worker = worker;
        this.peers = peers;
    }

    void start(@Observes StartupEvent event, Config config) {
        if (!server.services().contains(Service.WORKER)) {
            return;
        }
        Map<String, String> settings = new HashMap<>();
        worker.sparkConnectPort().ifPresent(port -> settings.put(EngineSetting.PYTHON.key(), "true"));
        // Ours are asked for by name, since in the environment a dash and a dot look alike.
        Stream.concat(
                        StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                                .filter(name -> name.matches("(spark|fs)\\..*")),
                        Arrays.stream(EngineSetting.values()).map(EngineSetting::key))
                .forEach(name ->
                        config.getOptionalValue(name, String.class).ifPresent(value -> settings.put(name, value)));
        supervisor.every(Duration.ofSeconds(2), () -> {
            if (isReady() && !engine().isRunning()) {
                LOG.warn("Spark has stopped, and is started again");
                Engine stopped = engine();
                engine = new CompletableFuture<>();
                stopped.close();
            }
            if (!engine.isDone()) {
                open(settings);
            }
        });
    }

    /** Waits for the start. */
    Engine engine() {
        return engine.join();
    }

    boolean isReady() {
        return engine.isDone() && !engine.isCompletedExceptionally();
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("engine")
                .status(isReady() || !server.services().contains(Service.WORKER))
                .build();
    }

    @PreDestroy
    void stop() {
        supervisor.close();
        if (isReady()) {
            engine().close();
        }
    }

    private void open(Map<String, String> settings) {
        try {
            Engine started = EngineLoader.start(worker.engine(), server.lake(), worker.scratch(), settings);
            worker.sparkConnectPort()
                    .ifPresent(port ->
                            started.serveNotebooks(new NotebookAccess(port, server.token(), this::runInCatalog)));
            engine.complete(started);
        } catch (Exception | LinkageError e) {
            LOG.errorf("The engine did not start: %s", com.google.common.base.Throwables.getRootCause(e));
            LOG.debug("Its causes", e);
            engine.completeExceptionally(e);
            Quarkus.asyncExit(1);
        }
    }

    /** The reply to a failed statement has its error too. */
    private String runInCatalog(String call) {
        return peers.askCatalog(
                        worker.catalog().orElse(worker.address()).resolve("/api/sql"), Json.read(call, SqlCall.class))
                .body();
    }
}
