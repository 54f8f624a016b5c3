package io.lakeviews.support;

import java.util.concurrent.atomic.AtomicLong;

/** Numbers that grow within a process and, as they follow the clock, from one process to its successor. Thread-safe. */
public final class Ordinals {
    private final AtomicLong last = new AtomicLong();

    public long next() {
        return last.updateAndGet(before -> Math.max(before + 1, System.currentTimeMillis() * 1000));
    }
}
