package io.lakeviews.system;

import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Two catalogs, three workers, two detectors and a reporter as processes, which are started again as a supervisor would. */
final class Fleet implements AutoCloseable {
    final class Member {
        final String service;
        final Path home;
        final int port = Checkout.freePort();
        final int debugPort = Checkout.freePort();
        LocalServer server;

        private Member(String service) throws IOException {
            this.service = service;
            this.home = Checkout.home(
                    infrastructure.settings(),
                    "mlv.server.lake=" + lake,
                    "mlv.server.token=" + token,
                    "mlv.catalog.reconcile-interval=20s");
            start();
        }

        void start() throws IOException {
            Map<String, String> environment = new HashMap<>(Checkout.ENVIRONMENT);
            if (service.equals("worker")) {
                environment.merge(
                        "MLV_JAVA_OPTS",
                        " -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:" + debugPort,
                        String::concat);
            }
            keepLog();
            server = new LocalServer(Checkout.LAUNCHER, home, environment, "--port", "" + port, "--service", service);
        }

        void kill() {
            server.process().destroyForcibly().onExit().join();
        }

        long pid() {
            return server.process().pid();
        }

        ApiClient api() {
            return new ApiClient("http://127.0.0.1:" + port, token);
        }

        boolean isReady() {
            return catchThrowable(() -> api().get("/q/health/ready", String.class)) == null;
        }

        private void keepLog() throws IOException {
            if (server != null) {
                Files.writeString(
                        home.resolve(service + ".log"),
                        server.output(),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
                server.close();
            }
        }
    }

    final Infrastructure infrastructure = new Infrastructure().startLocally();
    private final Path lake = Checkout.temporary();
    private final String token = UUID.randomUUID().toString();
    private final List<Member> members = new ArrayList<>();

    Fleet() throws Exception {
        for (String service :
                List.of("catalog", "catalog", "worker", "worker", "worker", "detector", "detector", "reporter")) {
            members.add(new Member(service));
        }
        await().atMost(Duration.ofMinutes(4)).until(() -> members.stream().allMatch(Member::isReady));
    }

    List<Member> all(String service) {
        return members.stream().filter(member -> member.service.equals(service)).toList();
    }

    /** Through whichever catalog is ready, be it the active one or not. */
    Lakehouse lakehouse() {
        return new Lakehouse(
                await().until(
                                () -> all("catalog").stream()
                                        .filter(Member::isReady)
                                        .findFirst(),
                                Optional::isPresent)
                        .get()
                        .api(),
                lake,
                "main");
    }

    ApiClient reporter() {
        return all("reporter").get(0).api();
    }

    void restartStopped() throws IOException {
        for (Member member : members) {
            if (!member.server.process().isAlive()) {
                member.start();
            }
        }
    }

    @Override
    public void close() throws Exception {
        for (Member member : members) {
            member.kill();
            member.keepLog();
        }
        infrastructure.close();
    }
}
