package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.json.MayShowData;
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
        @Nullable Instant expires)
        implements MayShowData {
    /** Two kinds of message name files, and a file's path may hold a column's value, as in {@code email=ana@example.org/}. */
    @Override
    public RefreshOutcome withoutData() {
        String shown = reason == Reason.HISTORY_UNAVAILABLE
                ? "A source's history since the last refresh cannot be read."
                : message.replaceFirst("(?s)(, so left out: ).*", "$1files whose names only an admin sees.");
        return new RefreshOutcome(policy, reason, shown, view, sources, counts, rowCount, clockUse, expires);
    }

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
                new RefreshCounts(0, 0, null, 0, 0, 0, 0, standing),
                rowCount,
                clockUse,
                expires);
    }
}
