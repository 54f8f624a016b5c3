package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.request.EventRequest;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.lake.DeltaLogFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What can go wrong in a {@link Fleet}. Each kind comes once in each round, in a random order. */
final class Faults {
    private static final List<String> INTERNAL = List.of(
            Topics.REFRESH_COMMANDS,
            Topics.REFRESH_RESULTS,
            Topics.SOURCE_CHANGES,
            Topics.WATCHES,
            Topics.WORKER_HEARTBEATS);

    private interface Step<T> {
        void on(T subject) throws Exception;
    }

    private final Fleet fleet;
    private final Random random;
    private final Map<String, AutoCloseable> kinds = new LinkedHashMap<>();
    private final List<String> round = new ArrayList<>();

    Faults(Fleet fleet, SourceWriter writer, Random random) {
        this.fleet = fleet;
        this.random = random;
        List.of("catalog", "worker", "detector", "reporter")
                .forEach(service -> kinds.put(
                        "kill -9 of a " + service, () -> any(fleet.all(service)).kill()));
        kinds.put("kill -9 just before a commit", () -> atCommit(true, Fleet.Member::kill));
        kinds.put("kill -9 just after a commit", () -> atCommit(false, Fleet.Member::kill));
        kinds.put(
                "a worker paused before a commit until others have done its work",
                () -> atCommit(true, worker -> awaitAllViewsCommit()));
        kinds.put("a catalog paused past its lease", () -> {
            long pid = any(fleet.all("catalog")).pid();
            Checkout.succeeds("bash", "-c", "kill -STOP " + pid + "; sleep 11; kill -CONT " + pid);
        });
        kinds.put("a broker restart", fleet.infrastructure::restartBroker);
        kinds.put("a database restart", fleet.infrastructure::restartDatabase);
        kinds.put(
                "messages repeated out of order",
                () -> onBroker(broker -> {
                    for (String topic : INTERNAL.subList(0, 3)) {
                        List<ConsumerRecord<String, String>> messages = broker.recent(topic, 10);
                        Collections.shuffle(messages, new Random(random.nextLong()));
                        for (ConsumerRecord<String, String> message : messages) {
                            broker.send(topic, message.key(), message.value());
                        }
                    }
                }));
        kinds.put(
                "malformed messages",
                () -> onBroker(broker -> {
                    for (String topic : Stream.concat(
                                    INTERNAL.stream(),
                                    Stream.of(Topics.REFRESH_REQUESTS, Topics.VIEW_LAGS, Topics.STORAGE_EVENTS))
                            .toList()) {
                        for (String value : Arrays.asList(
                                "{\"views\": 7", "[]", "{\"commandId\": \"x\", \"views\": [\"a..b\"]}", null)) {
                            broker.send(topic, "malformed", value);
                        }
                    }
                }));
        kinds.put("a deleted topic", () -> onBroker(broker -> broker.delete(any(INTERNAL))));
        kinds.put("the watches lost, with no topic missing and no detector that remembers", () -> {
            onBroker(broker -> broker.createAgain(Topics.WATCHES));
            fleet.all("detector").forEach(Fleet.Member::kill);
            // Only a detector notices new files. One refresh may be under way, and one more be due.
            for (int refreshes = 0; refreshes < 3; refreshes++) {
                awaitAllViewsCommit();
            }
        });
        kinds.put("a full disk", () -> {
            limitFiles("300");
            Thread.sleep(3000);
            limitFiles("unlimited");
        });
        kinds.put("a source vacuumed", writer::vacuum);
        kinds.put("a source recreated", writer::recreate);
        kinds.put("a replace during a refresh", () -> duringRefresh(churn(random.nextInt(100))));
        kinds.put(
                "a rename during a refresh",
                () -> duringRefresh(
                        "ALTER MATERIALIZED LAKE VIEW churn RENAME TO moved",
                        "ALTER MATERIALIZED LAKE VIEW moved RENAME TO churn"));
        kinds.put("a drop during a refresh", () -> duringRefresh("DROP MATERIALIZED LAKE VIEW churn", churn(0)));
    }

    /** The view that statements change while it refreshes. */
    static String churn(int least) {
        return "CREATE OR REPLACE MATERIALIZED LAKE VIEW churn PARTITIONED BY (grp) AS SELECT * FROM t WHERE amount >= "
                + least;
    }

    int kinds() {
        return kinds.size();
    }

    String injectNext() throws Exception {
        if (round.isEmpty()) {
            round.addAll(kinds.keySet());
            Collections.shuffle(round, random);
        }
        String kind = round.remove(0);
        kinds.get(kind).close();
        return kind;
    }

    private void duringRefresh(String... statements) {
        askUntil(house -> house.view("dbo.churn").state(), state -> state == ViewStatus.State.Refreshing);
        for (String statement : statements) {
            // A statement may meet what the last fault left, and says so.
            askUntil(
                    house -> house.failure(statement),
                    failure -> !failure.matches("(?s)(UNAVAILABLE|STORAGE_FAILED|CONCURRENT_WRITE).*"));
        }
        List<String> firstAnswer = askUntil(house -> house.sql("SHOW MATERIALIZED LAKE VIEWS"), any -> true);
        assertThat(firstAnswer).anyMatch(row -> row.startsWith("churn,"));
    }

    /** The last fault may have left one catalog taking over from another, and a client then tries again. */
    private <T> T askUntil(Function<Lakehouse, T> question, Predicate<T> accepted) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .ignoreExceptionsMatching(failure -> failure instanceof LakeviewsException refusal
                        && refusal.failure().is(CommonError.UNAVAILABLE))
                .until(
                        () -> {
                            fleet.restartStopped();
                            return question.apply(fleet.lakehouse());
                        },
                        accepted);
    }

    private void awaitAllViewsCommit() throws IOException {
        Lakehouse house = fleet.lakehouse();
        List<Path> next = Stream.of("clean", "latest", "sums", "diamond", "raw", "churn")
                .map(view -> house.path("Tables/dbo/" + view))
                .map(table -> DeltaLogFiles.commit(
                        table, DeltaLogFiles.head(table, SourceHead.MISSING).version() + 1))
                .toList();
        fleet.restartStopped();
        await().atMost(Duration.ofMinutes(3)).until(() -> next.stream().allMatch(Files::exists));
    }

    /** A debugger holds a whole worker at the first or the last line of its commit, so the product needs no hook. */
    private void atCommit(boolean before, Step<Fleet.Member> step) throws Exception {
        Map<Fleet.Member, VirtualMachine> attached = new LinkedHashMap<>();
        AttachingConnector socket = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(connector -> connector.name().endsWith("SocketAttach"))
                .findAny()
                .orElseThrow();
        try {
            Fleet.Member held = await().atMost(Duration.ofMinutes(3))
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .until(
                            () -> {
                                fleet.restartStopped();
                                for (Fleet.Member worker : fleet.all("worker")) {
                                    if (attached.containsKey(worker)) {
                                        var events = attached.get(worker)
                                                .eventQueue()
                                                .remove(20);
                                        if (events != null && events.suspendPolicy() == EventRequest.SUSPEND_ALL) {
                                            return worker;
                                        }
                                    } else if (worker.isReady()) {
                                        var arguments = socket.defaultArguments();
                                        arguments.get("hostname").setValue("127.0.0.1");
                                        arguments.get("port").setValue("" + worker.debugPort);
                                        VirtualMachine machine = socket.attach(arguments);
                                        attached.put(worker, machine);
                                        List<Location> lines = machine.classesByName(
                                                        "io.lakeviews.engine.delta.DeltaTables")
                                                .get(0)
                                                .methodsByName("commit")
                                                .get(0)
                                                .allLineLocations();
                                        machine.eventRequestManager()
                                                .createBreakpointRequest(
                                                        before ? lines.get(0) : lines.get(lines.size() - 1))
                                                .enable();
                                    }
                                }
                                return null;
                            },
                            Objects::nonNull);
            attached.entrySet().stream()
                    .filter(other -> other.getKey() != held)
                    .forEach(other -> other.getValue().dispose());
            step.on(held);
        } finally {
            for (VirtualMachine machine : attached.values()) {
                try {
                    machine.dispose();
                } catch (com.sun.jdi.VMDisconnectedException gone) {
                    // It was killed, or let go already.
                }
            }
        }
    }

    /** Writes past that many bytes fail, as on a disk with no room. */
    private void limitFiles(String bytes) throws Exception {
        for (Fleet.Member worker : fleet.all("worker")) {
            if (bytes.equals("unlimited") || worker.isReady()) {
                Checkout.succeeds("prlimit", "--pid", worker.pid(), "--fsize=" + bytes + ":");
            }
        }
    }

    private void onBroker(Step<Broker> step) throws Exception {
        try (Broker broker = new Broker(fleet.infrastructure.brokerHome)) {
            step.on(broker);
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
