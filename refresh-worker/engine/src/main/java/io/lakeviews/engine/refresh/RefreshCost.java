package io.lakeviews.engine.refresh;

/** Whether recomputing is cheaper than applying a change, from the row counts in the log. */
final class RefreshCost {
    /** Below this many rows both ways are quick, and only the incremental one spares the views downstream. */
    private static final long TRIVIAL_ROWS = 100_000;
    /** Rows of a recompute that cost as much as one inserted row. */
    private static final double INSERT_WEIGHT = 2;
    /** A deleted row must also be netted, and found again in the view. */
    private static final double DELETE_WEIGHT = 12;

    private RefreshCost() {}

    static boolean favoursFull(long inserted, long deleted, long total) {
        return inserted + deleted > TRIVIAL_ROWS && inserted * INSERT_WEIGHT + deleted * DELETE_WEIGHT > total;
    }
}
