package io.lakeviews.support;

import io.lakeviews.contracts.errors.LakeviewsException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Repeats a task on a thread of its own. A failure is logged, and does not end the repeats. */
public final class Ticker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Ticker.class);

    private final String name;
    private final ScheduledExecutorService thread;

    public Ticker(String name) {
        this.name = name;
        this.thread =
                Executors.newSingleThreadScheduledExecutor(new com.google.common.util.concurrent.ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat(name)
                        .build());
    }

    public void every(Duration period, Runnable task) {
        every(period, Duration.ZERO, task);
    }

    public void every(Duration period, Duration firstAfter, Runnable task) {
        Future<?> unused = thread.scheduleWithFixedDelay(
                () -> logged(task), firstAfter.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void soon(Runnable task) {
        if (!thread.isShutdown()) {
            thread.execute(() -> logged(task));
        }
    }

    @Override
    public void close() {
        com.google.common.util.concurrent.MoreExecutors.shutdownAndAwaitTermination(thread, Duration.ofSeconds(4));
    }

    private void logged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            // One of ours says all in its message, and an outage repeats it often.
            LOG.warnf(e instanceof LakeviewsException ? null : e, "A task of %s failed: %s", name, e.getMessage());
        }
    }
}
