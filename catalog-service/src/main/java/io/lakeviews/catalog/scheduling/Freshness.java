package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCode;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import java.time.Duration;
import java.util.List;

/** How a view stands. */
public record Freshness(ViewStatus.State state, Duration lag, Memory memory) {
    private static final List<ErrorCode> UNRESOLVED = List.of(
            CommonError.TABLE_NOT_FOUND,
            SqlError.INVALID_SQL,
            ViewError.INVALID_DEFINITION,
            ViewError.INVALID_CONSTRAINT);

    static Freshness of(Node node, boolean behindFailure, Duration lag) {
        return new Freshness(state(node, behindFailure), lag, node.memory);
    }

    private static ViewStatus.State state(Node node, boolean behindFailure) {
        Failure failure = node.memory.failure();
        if (node.isRefreshing()) {
            return ViewStatus.State.Refreshing;
        }
        if (failure != null) {
            return UNRESOLVED.stream().anyMatch(failure::is) ? ViewStatus.State.Faulted : ViewStatus.State.Failed;
        }
        return behindFailure
                ? ViewStatus.State.Blocked
                : node.staleSince == null ? ViewStatus.State.Fresh : ViewStatus.State.Stale;
    }
}
