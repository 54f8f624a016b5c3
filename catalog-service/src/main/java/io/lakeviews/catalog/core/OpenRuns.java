package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNull;

import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs in progress. Not thread-safe. */
final class OpenRuns {
    private record Open(Run run, CompletableFuture<Run> ended) {}

    private final CatalogStore store;
    private final Map<String, Open> runs = new LinkedHashMap<>();

    OpenRuns(CatalogStore store) {
        this.store = store;
    }

    CompletableFuture<Run> open(
            String id, Run.Trigger trigger, @Nullable String schedule, @Nullable RefreshRequest request) {
        Run run = new Run(
                id,
                request == null ? null : request.requestId(),
                trigger,
                schedule,
                request,
                Run.Status.InProgress,
                Instant.now(),
                null,
                new ArrayList<>(),
                null);
        store.put(run);
        Open open = new Open(run, new CompletableFuture<>());
        runs.put(id, open);
        return open.ended();
    }

    /** An automatic run is recorded only once it does something. */
    List<Run.Step> steps(String id) {
        if (!runs.containsKey(id)) {
            CompletableFuture<Run> unused = open(id, Run.Trigger.Change, null, null);
        }
        return requireNonNull(runs.get(id)).run().views();
    }

    Optional<Run> find(String id) {
        return Optional.ofNullable(runs.get(id)).map(open -> open.run().with(Run.Status.InProgress, null, null));
    }

    List<Run> all() {
        return runs.values().stream().map(Open::run).toList();
    }

    /** Gives what tells the callers that wait. */
    List<Runnable> closeFinished(Predicate<String> isOpen) {
        return all().stream()
                .filter(run -> !isOpen.test(run.runId()))
                .map(run -> {
                    Optional<Run.Step> worst = Stream.of(Run.Status.Cancelled, Run.Status.Failed, Run.Status.Skipped)
                            .flatMap(status -> run.views().stream().filter(step -> step.status() == status))
                            .findFirst();
                    return close(
                            run.runId(),
                            worst.map(Run.Step::status).orElse(Run.Status.Completed),
                            worst.map(Run.Step::failure).orElse(null));
                })
                .toList();
    }

    Runnable close(String id, Run.Status status, @Nullable Failure failure) {
        Open open = requireNonNull(runs.remove(id));
        Run ended = open.run().with(status, Instant.now(), failure);
        store.put(ended);
        return () -> open.ended().complete(ended);
    }
}
