package io.lakeviews.engine.refresh;

import io.lakeviews.engine.incremental.Operator;
import io.lakeviews.engine.incremental.ProbeDistinctRows;
import io.lakeviews.engine.incremental.RecomputeAffectedKeys;

/** Whether recomputing is cheaper than applying a change, from the row counts in the log. */
final class RefreshCost {
    /** Below this many rows both ways are quick, and only the incremental one spares the views downstream. */
    private static final long TRIVIAL_ROWS = 100_000;
    /** Rows of a recompute that cost as much as one inserted row. */
    private static final double INSERT_WEIGHT = 2;
    /** A deleted row must also be netted, and found again in the view. Measured against the cheapest recompute, a top-k. */
    private static final double DELETE_WEIGHT = 60;

    private RefreshCost() {}

    static boolean favoursFull(Operator root, long inserted, long deleted, long total) {
        // These read the neighbours of each new row again, and replace stored rows.
        boolean rereads = root.tree().stream()
                .anyMatch(operator -> operator instanceof ProbeDistinctRows
                        || (operator instanceof RecomputeAffectedKeys stage
                                && !stage.inputKeys().isEmpty()));
        return inserted + deleted > TRIVIAL_ROWS
                && inserted * (rereads ? DELETE_WEIGHT : INSERT_WEIGHT) + deleted * DELETE_WEIGHT > total;
    }
}
