package io.lakeviews.reporter;

import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.ViewCommit;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Finds the refreshes whose result never came, in the commits that they made. */
final class MissedRefreshes {
    private static final int MAX_COMMITS = 1000;

    private MissedRefreshes() {}

    /**
     * Oldest first. It looks back until a commit is counted or older than {@code since}; all before a counted one were
     * looked at when that was counted.
     */
    static List<RefreshResult> before(
            RefreshResult result, Lake lake, Instant since, Predicate<RefreshResult> counted) {
        RefreshOutcome outcome = result.outcome();
        if (outcome == null || result.action() == RefreshCommand.Action.LAND) {
            return List.of();
        }
        Path table = lake.table(result.name());
        long last = outcome.view().version();
        return com.google.common.collect.Lists.reverse(LongStream.iterate(
                        last, version -> version >= Math.max(0, last - MAX_COMMITS), version -> version - 1)
                .mapToObj(version -> ViewCommit.at(table, version))
                .flatMap(Optional::stream)
                .takeWhile(commit ->
                        commit.viewId().equals(result.viewId()) && commit.at().isAfter(since))
                .filter(commit -> !commit.commandId().equals(result.commandId()))
                .map(commit -> new RefreshResult(
                        commit.commandId(),
                        commit.viewId(),
                        result.name(),
                        RefreshCommand.Action.REFRESH,
                        RefreshCommand.Cause.CHANGE,
                        commit.at(),
                        0,
                        commit.outcome(),
                        null,
                        List.of()))
                .takeWhile(counted.negate())
                .toList());
    }
}
