package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a command ended. A repeated command gives its result again, so count each command id once.
 *
 * @param outcome absent on failure, and for a drop
 * @param failure its message may show a row, so it does not belong in logs
 * @param failedConstraints the FAIL rules that stopped the refresh
 */
public record RefreshResult(
        String commandId,
        String viewId,
        TableName name,
        RefreshCommand.Action action,
        RefreshCommand.Cause cause,
        Instant startedAt,
        long durationMillis,
        @Nullable RefreshOutcome outcome,
        @Nullable Failure failure,
        List<String> failedConstraints) {
    /** For a command that never ran. */
    public static RefreshResult failed(RefreshCommand command, Failure failure) {
        return new RefreshResult(
                command.commandId(),
                command.viewId(),
                command.name(),
                command.action(),
                command.cause(),
                command.clock(),
                0,
                null,
                failure,
                List.of());
    }
}
