package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCode;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a view stands. {@link ViewStatus} explains the parts. */
public record Freshness(
        ViewStatus.State state,
        Duration lag,
        @Nullable TableName waitsFor,
        @Nullable String cause,
        Memory memory) {
    private static final List<ErrorCode> UNRESOLVED = List.of(
            CommonError.TABLE_NOT_FOUND,
            SqlError.INVALID_SQL,
            ViewError.INVALID_DEFINITION,
            ViewError.INVALID_CONSTRAINT);

    static boolean isFault(Failure failure) {
        return UNRESOLVED.stream().anyMatch(failure::is);
    }

    static ViewStatus.State state(Node node, boolean behindFailure, boolean lags) {
        Failure failure = node.memory.failure();
        if (node.isRefreshing()) {
            return ViewStatus.State.Refreshing;
        }
        if (failure != null) {
            return isFault(failure) ? ViewStatus.State.Faulted : ViewStatus.State.Failed;
        }
        return behindFailure ? ViewStatus.State.Blocked : lags ? ViewStatus.State.Stale : ViewStatus.State.Fresh;
    }
}
