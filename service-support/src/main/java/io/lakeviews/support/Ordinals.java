package io.lakeviews.support;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers for the column {@code place} of a table that is a queue. They grow within a process, and owe nothing to the
 * clock, which may step back. Thread-safe.
 */
public final class Ordinals {
    private final Database database;
    private final String table;
    private final AtomicLong last = new AtomicLong();

    public Ordinals(Database database, String table) {
        this.database = database;
        this.table = table;
    }

    /** Goes on behind the rows that other processes have left in the table. */
    public void catchUp() {
        last.accumulateAndGet(
                database.read(Long.class, "SELECT COALESCE(MAX(place), 0) FROM " + table)
                        .get(0),
                Math::max);
    }

    public long next() {
        return last.incrementAndGet();
    }
}
