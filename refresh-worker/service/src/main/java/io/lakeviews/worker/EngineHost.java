package io.lakeviews.worker;

import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Starts the engine in the background, and reports when it is ready. */
@Readiness
@Default
@ApplicationScoped
class EngineHost implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(EngineHost.class);
    private static final Pattern ENGINE_SETTING =
            Pattern.compile("spark\\..*|mlv\\.(files|refresh|shortcuts|sql)\\..*");
    /** Named, so that they are also found in the environment, where a dash and a dot look alike. */
    private static final List<String> DASHED = List.of(
            "mlv.files.quiet-period", "mlv.refresh.driver-rows", "mlv.refresh.local-rows", "mlv.sql.time-limit");

    private final CompletableFuture<Engine> engine = new CompletableFuture<>();
    private final ServerConfig server;

    EngineHost(ServerConfig server) {
        this.server = server;
    }

    void start(@Observes StartupEvent event, WorkerConfig worker, Config config) {
        if (!server.services().contains(Service.WORKER)) {
            return;
        }
        Map<String, String> settings = new HashMap<>();
        Stream.concat(StreamSupport.stream(config.getPropertyNames().spliterator(), false), DASHED.stream())
                .filter(ENGINE_SETTING.asMatchPredicate())
                .forEach(name ->
                        config.getOptionalValue(name, String.class).ifPresent(value -> settings.put(name, value)));
        new Thread(
                        () -> {
                            try {
                                engine.complete(
                                        EngineLoader.start(worker.engine(), server.lake(), worker.scratch(), settings));
                            } catch (Exception | LinkageError e) {
                                LOG.error("Spark did not start", e);
                                engine.completeExceptionally(e);
                                Quarkus.asyncExit(1);
                            }
                        },
                        "engine-start")
                .start();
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
        if (isReady()) {
            engine().close();
        }
    }
}
