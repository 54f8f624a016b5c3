package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.views.ClockUse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A refresh that succeeded.
 *
 * @param message names the operator, table or commit behind the reason
 * @param view the version for dependants to pin; for a plain folder, that of its landing table
 * @param expires when the result goes stale with no commit: the next midnight of a view that reads the date
 */
public record RefreshOutcome(
        RefreshPolicy policy,
        Reason reason,
        String message,
        TableVersion view,
        List<SourceVersion> sources,
        RefreshCounts counts,
        long rowCount,
        ClockUse clockUse,
        @Nullable Instant expires) {
    /** The outcome of a later refresh that had nothing to do. */
    public RefreshOutcome unchanged(Reason why, String sentence) {
        List<ConstraintCount> standing = counts.constraints().stream()
                .map(rule -> new ConstraintCount(rule.name(), rule.action(), 0, 0L, rule.standing()))
                .toList();
        return new RefreshOutcome(
                RefreshPolicy.NONE,
                why,
                sentence,
                view,
                sources,
                new RefreshCounts(0, 0, 0, 0, 0, 0, standing),
                rowCount,
                clockUse,
                expires);
    }
}
