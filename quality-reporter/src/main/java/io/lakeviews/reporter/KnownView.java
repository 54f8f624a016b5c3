package io.lakeviews.reporter;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a view stands, however long ago it refreshed. The first release stored an {@link Outcome} here, which reads as
 * this.
 *
 * @param view its name now
 * @param counts of the last refresh that succeeded, and so the standing violations
 * @param blockedBy the FAIL rules that have stopped a refresh since then
 * @param inputs see {@link MetricsFeedback}
 * @param renames the commands that renamed it, so that a repeated result does not bring an old name back
 */
record KnownView(
        TableName view,
        String viewId,
        RefreshCounts counts,
        boolean dropped,
        List<String> blockedBy,
        @Nullable String inputs,
        List<String> renames) {
    KnownView {
        blockedBy = requireNonNullElse(blockedBy, List.of());
        renames = requireNonNullElse(renames, List.of());
    }

    static KnownView unseen(TableName view, String viewId) {
        return new KnownView(view, viewId, RefreshCounts.NONE, false, List.of(), null, List.of());
    }

    /** Only a success tells the name: a command that comes after a rename fails under the old one. */
    KnownView after(Outcome outcome, @Nullable String newInputs) {
        if (outcome.policy() != null) {
            return new KnownView(outcome.view(), viewId, outcome.counts(), false, List.of(), newInputs, renames);
        }
        List<String> rules = Stream.concat(
                        blockedBy.stream(),
                        outcome.counts().constraints().stream().map(ConstraintCount::name))
                .distinct()
                .toList();
        return new KnownView(view, viewId, counts, dropped, rules, newInputs, renames);
    }

    KnownView renamed(TableName name, String commandId) {
        return new KnownView(
                name,
                viewId,
                counts,
                dropped,
                blockedBy,
                inputs,
                Stream.concat(renames.stream(), Stream.of(commandId)).toList());
    }

    KnownView asDropped() {
        return new KnownView(view, viewId, RefreshCounts.NONE, true, List.of(), null, renames);
    }
}
