package io.lakeviews.catalog.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.MetricsSync;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.kafka.Events;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Lets a statement that reads {@code sys_dq_metrics} wait until the reporter has written the refreshes that have ended.
 * So the reader pays for the write, and no refresh does. Thread-safe.
 */
@Singleton
public class MetricsBarrier {
    private static final Duration TO_BEGIN = Duration.ofSeconds(5);
    private static final Duration TO_WRITE = Duration.ofSeconds(30);

    private record Answers(CompletableFuture<Boolean> begun, CompletableFuture<Boolean> written) {}

    private final Consumer<MetricsSync> reporter;
    private final Duration toBegin;
    private final Map<String, Answers> waiting = new ConcurrentHashMap<>();
    /** From one, since an earlier process may have left results that are not written. */
    private final AtomicLong resultsSeen = new AtomicLong(1);

    private final AtomicLong resultsWritten = new AtomicLong();
    /** A reporter that let one statement wait in vain holds up no other until it answers again. */
    private volatile boolean silent;

    @Inject
    MetricsBarrier(Events events) {
        this(request -> events.hint(Topics.REFRESH_RESULTS, MetricsSync.KEY, request), TO_BEGIN);
    }

    MetricsBarrier(Consumer<MetricsSync> reporter, Duration toBegin) {
        this.reporter = reporter;
        this.toBegin = toBegin;
    }

    /** Whether the view reads such a table, itself or through other views. */
    public static boolean isReadBy(TableName view, Scheduler scheduler) {
        return Iterables.any(
                Traverser.<TableName>forGraph(name ->
                                scheduler.view(name).map(ViewSpec::sources).orElse(List.of()))
                        .breadthFirst(view),
                name -> name.table().equals(Lake.METRICS_TABLE));
    }

    /** To be called before anyone hears that the refresh has ended. */
    public void onResult() {
        resultsSeen.incrementAndGet();
    }

    public void onSync(MetricsSync sync) {
        if (sync.stage() == MetricsSync.Stage.ASKED) {
            return;
        }
        silent = false;
        Answers answers = waiting.get(sync.id());
        if (answers != null) {
            answers.begun().complete(true);
            if (sync.stage() != MetricsSync.Stage.BEGUN) {
                answers.written().complete(sync.stage() == MetricsSync.Stage.WRITTEN);
            }
        }
    }

    /** A mention that is no read of the table costs only the wait. */
    public void awaitIfNamedIn(String sql) {
        if (sql.toLowerCase(Locale.ROOT).contains(Lake.METRICS_TABLE)) {
            await();
        }
    }

    /** Without the reporter it gives up, and the table is read as it stands. */
    public void await() {
        long seen = resultsSeen.get();
        if (seen == resultsWritten.get()) {
            return;
        }
        String id = UUID.randomUUID().toString();
        Answers answers = new Answers(new CompletableFuture<>(), new CompletableFuture<>());
        waiting.put(id, answers);
        try {
            reporter.accept(new MetricsSync(id, MetricsSync.Stage.ASKED));
            if (silent) {
                return;
            }
            if (!within(toBegin, answers.begun())) {
                silent = true;
            } else if (within(TO_WRITE, answers.written())) {
                resultsWritten.accumulateAndGet(seen, Math::max);
            }
        } finally {
            waiting.remove(id);
        }
    }

    private static boolean within(Duration limit, CompletableFuture<Boolean> answer) {
        return answer.completeOnTimeout(false, limit.toMillis(), MILLISECONDS).join();
    }
}
