package io.lakeviews.catalog.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.lakeviews.contracts.api.ResultLines;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.refresh.WorkerHeartbeat;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.support.http.Peers;
import jakarta.inject.Singleton;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The workers whose heartbeats have come, and the calls that go to them over HTTP. Thread-safe. */
@Singleton
public class Workers {
    private static final Duration SILENCE = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private record Seen(URI address, Instant at) {}

    private interface Call<T> {
        T on(String worker, URI address) throws IOException, InterruptedException;
    }

    /** A read cannot time out, so another thread waits for it. */
    private final ExecutorService readers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("result-reader-%d")
            .build());

    private final Peers peers;
    private final Map<String, Seen> workers = new ConcurrentHashMap<>();

    Workers(Peers peers) {
        this.peers = peers;
    }

    public void onHeartbeat(WorkerHeartbeat heartbeat) {
        // Each call carries the admin token, and a replayed heartbeat may name an address that is now another's.
        if (heartbeat.at().plus(PATIENCE).isAfter(Instant.now())) {
            workers.put(heartbeat.workerId(), new Seen(requireNonNull(heartbeat.address()), Instant.now()));
        }
    }

    public boolean anyAlive() {
        workers.values().removeIf(worker -> worker.at().plus(SILENCE).isBefore(Instant.now()));
        return !workers.isEmpty();
    }

    /** Calls with one {@code affinity} go to one worker for as long as it lives. */
    public <T> T call(String affinity, String method, Object request, Class<T> reply) {
        return onWorker(
                affinity, method, (worker, address) -> Peers.read(answer(worker, peers.post(address, request)), reply));
    }

    /** Runs a statement, and passes its rows on as fast as the sink takes them. */
    public void stream(SqlRequest request, ResultSink sink) {
        onWorker(request.sessionId(), "stream", (worker, address) -> {
                    HttpResponse<InputStream> response =
                            answer(worker, peers.post(address, request, HttpResponse.BodyHandlers.ofInputStream()));
                    // Closing the body also stops the worker's statement.
                    try (InputStream body = response.body()) {
                        if (response.statusCode() != 200) {
                            throw Peers.refusal(new String(body.readAllBytes(), UTF_8));
                        }
                        BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8));
                        return ResultLines.read(() -> answer(worker, readers.submit(lines::readLine)), sink);
                    }
                })
                .throwIfFailed();
    }

    private <T> T onWorker(String affinity, String method, Call<T> call) {
        try {
            for (Instant deadline = Instant.now().plus(PATIENCE); Instant.now().isBefore(deadline); Thread.sleep(100)) {
                Optional<Map.Entry<String, Seen>> worker = anyAlive()
                        ? workers.entrySet().stream()
                                .max(Comparator.comparing(
                                        entry -> UUID.nameUUIDFromBytes((affinity + entry.getKey()).getBytes(UTF_8))))
                        : Optional.empty();
                if (worker.isPresent()) {
                    try {
                        return call.on(
                                worker.get().getKey(),
                                worker.get().getValue().address().resolve("/internal/engine/" + method));
                    } catch (ConnectException e) {
                        // Nothing was sent, so another worker may have it.
                        workers.remove(worker.get().getKey());
                    }
                }
            }
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE, "No worker is running. Start one with: mlv serve --service worker");
        } catch (IOException e) {
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE,
                    "The worker stopped answering, so the statement may or may not have taken effect. Check before you repeat it.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LakeviewsException(CommonError.CANCELLED, "The server is stopping.", e);
        }
    }

    /** Only the engine knows Spark's and Delta's properties, and it checks them as those of a view. */
    public void checkProperties(Map<String, String> properties) {
        String id = UUID.randomUUID().toString();
        call(
                id,
                "analyze",
                ViewRequest.of(
                        ViewDefinition.of(id, NameContext.DEFAULT.resolve(List.of(id)), "SELECT 1 AS one"), properties),
                Analysis.class);
    }

    /** Waits for as long as the worker shows signs of life. */
    private <T> T answer(String worker, Future<T> call) throws IOException, InterruptedException {
        for (int silent = 0;
                silent < PATIENCE.toSeconds();
                silent = anyAlive() && workers.containsKey(worker) ? 0 : silent + 1) {
            try {
                return call.get(1, TimeUnit.SECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
            } catch (TimeoutException stillWorking) {
                // The loop asks whether it lives.
            }
        }
        call.cancel(true);
        throw new IOException("The worker's heartbeats stopped");
    }
}
