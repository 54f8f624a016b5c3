package io.lakeviews.deploy;

import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.http.SignIn;
import io.quarkus.runtime.Application;
import io.quarkus.vertx.http.HttpServerStart;
import io.quarkus.vertx.http.HttpsServerStart;
import io.smallrye.health.SmallRyeHealthReporter;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.ObservesAsync;
import java.time.Duration;
import java.util.Optional;

/** Tells the operator when the server is ready. Quarkus's start event would be too early: the port opens after it. */
@ApplicationScoped
class Announcer {
    static final String URL = "lakeviews.url";

    private final SmallRyeHealthReporter health;
    private final ServerConfig config;
    private final SignIn signIn;

    Announcer(SmallRyeHealthReporter health, ServerConfig config, SignIn signIn) {
        this.health = health;
        this.config = config;
        this.signIn = signIn;
    }

    /** Runs the step once Quarkus has stopped, when the services need the broker no more. */
    static void closeLast(Runnable step) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Optional.ofNullable(Application.currentApplication()).ifPresent(Application::awaitShutdown);
            step.run();
        }));
    }

    void listening(@ObservesAsync HttpServerStart event) {
        announce();
    }

    void listeningWithTls(@ObservesAsync HttpsServerStart event) {
        announce();
    }

    private void announce() {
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
        // Asking fails only while the server stops, which reports its own cause.
        waiter.setUncaughtExceptionHandler((thread, failure) -> {});
        waiter.start();
    }
}
