package io.lakeviews.catalog.scheduling;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ClockUse;
import java.time.Duration;
import java.time.Instant;

/**
 * What the clock does to a view whose rows depend on it.
 *
 * @param at from then on its rows may differ from its query's
 * @param due when it refreshes by itself
 * @param overdue when it counts as stale
 */
record Expiry(Instant at, Instant due, Instant overdue) {
    static final Expiry NEVER = new Expiry(Instant.MAX, Instant.MAX, Instant.MAX);

    private static final Duration DEFAULT_LAG = Duration.ofMinutes(1);
    private static final Duration LEAST_REST = Duration.ofSeconds(1);
    /** How far a worker's clock may be behind the catalog's. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

    static Expiry of(Node node) {
        Run.Step last = node.memory.last();
        RefreshOutcome outcome = last == null ? null : last.outcome();
        if (last == null || outcome == null || outcome.expires() == null) {
            return NEVER;
        }
        Instant at = outcome.expires();
        if (outcome.clockUse() != ClockUse.TIME) {
            return new Expiry(at, Triggers.due(node, at), at);
        }
        Duration lag = node.spec.targetLag().orElse(DEFAULT_LAG);
        Duration cost = Duration.ofMillis(last.durationMillis());
        // Counted from the last refresh: a rare change shows at once, and frequent ones are batched.
        Instant batched = Triggers.due(node, min(at, last.startedAt()), lag);
        Instant rested = node.refreshedAt.plus(max(cost, LEAST_REST));
        // Rows that may change at any moment can never be newer than the lag that was asked for.
        boolean restless = !at.isAfter(last.startedAt().plus(cost).plus(CLOCK_SKEW));
        return new Expiry(at, max(at, max(batched, rested)), restless ? at.plus(lag) : at);
    }
}
