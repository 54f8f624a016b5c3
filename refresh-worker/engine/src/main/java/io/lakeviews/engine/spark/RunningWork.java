package io.lakeviews.engine.spark;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;

/** Lets work be stopped by its id, both its Spark jobs and what it does on its own thread. */
public final class RunningWork {
    private final SparkContext spark;
    private final Map<String, Thread> threads = new ConcurrentHashMap<>();

    public RunningWork(SparkContext spark) {
        this.spark = spark;
    }

    public <T> T run(String id, Supplier<T> work) {
        threads.put(id, Thread.currentThread());
        spark.setJobGroup(id, id, true);
        // With a pool each, a large piece of work shares the task slots with the others.
        spark.setLocalProperty(
                "spark.scheduler.pool", "thread-" + Thread.currentThread().getId() % 64);
        try {
            return work.get();
        } finally {
            threads.remove(id);
            spark.clearJobGroup();
            // The interrupt was meant for this work, not for what the thread does next.
            Thread.interrupted();
        }
    }

    public <T> T runWithin(Duration limit, Supplier<T> work) {
        String id = UUID.randomUUID().toString();
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<Void> watchdog = late.thenRun(() -> cancel(id));
        try {
            return run(id, work);
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            if (late.isDone()) {
                throw new LakeviewsException(
                        SqlError.LIMIT_EXCEEDED,
                        "The statement ran for over " + limit.toSeconds()
                                + " s. The operator can raise mlv.sql.time-limit.",
                        e);
            }
            throw e;
        } finally {
            watchdog.cancel(false);
            late.cancel(false);
        }
    }

    public void cancel(String id) {
        threads.computeIfPresent(id, (key, thread) -> {
            spark.cancelJobGroup(id);
            thread.interrupt();
            return thread;
        });
    }
}
