package io.lakeviews.deploy;

import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.http.SignIn;
import io.quarkus.runtime.Application;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.health.SmallRyeHealthReporter;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.net.URL;
import java.time.Duration;
import java.util.Optional;

/** Tells the operator when the server is ready. */
@ApplicationScoped
class Announcer {
    static final String URL = "lakeviews.url";

    /** Runs the step once Quarkus has stopped, when the services need the broker no more. */
    static void closeLast(Runnable step) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Optional.ofNullable(Application.currentApplication()).ifPresent(Application::awaitShutdown);
            step.run();
        }));
    }

    void announce(@Observes StartupEvent event, SmallRyeHealthReporter health, ServerConfig config, SignIn signIn) {
        Thread waiter = new Thread(
                () -> {
                    while (health.getReadiness().isDown()) {
                        com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
                    }
                    String console = config.services().contains(Service.CATALOG)
                            ? "\nConsole: " + System.getProperty(URL) + signIn.link()
                            : "";
                    System.out.println("Lakeviews is ready at " + System.getProperty(URL) + ", on the lake "
                            + config.lake() + console);
                },
                "announcer");
        waiter.setDaemon(true);
        // Asking fails only if the start has, which is reported with its own cause.
        waiter.setUncaughtExceptionHandler((thread, failure) -> {});
        waiter.start();
    }
}
