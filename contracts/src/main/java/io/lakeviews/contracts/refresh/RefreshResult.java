package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a command ended. A repeated command gives its result again, so count each command id once.
 *
 * @param outcome absent on failure, and for a drop
 * @param failure its message may show a row, so it does not belong in logs
 * @param failedConstraints the FAIL rules that stopped the refresh
 * @param pins the command's. The first release did not send them
 * @param renamedTo for a rename, the new name. The first release did not send it
 * @param columns the type of each of the view's columns, in their order, after a refresh that succeeded. The first
 *     release did not send them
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
        List<String> failedConstraints,
        @Nullable List<SourcePin> pins,
        @Nullable TableName renamedTo,
        @Nullable Map<String, String> columns) {
    public RefreshResult(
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
        this(
                commandId,
                viewId,
                name,
                action,
                cause,
                startedAt,
                durationMillis,
                outcome,
                failure,
                failedConstraints,
                null,
                null,
                null);
    }

    /** With what the reporter, which sees no commands, needs to know of this one. */
    public RefreshResult answering(RefreshCommand command) {
        return new RefreshResult(
                commandId,
                viewId,
                name,
                action,
                cause,
                startedAt,
                durationMillis,
                outcome,
                failure,
                failedConstraints,
                command.pins(),
                action == RefreshCommand.Action.RENAME && command.definition() != null
                        ? command.definition().name()
                        : null,
                columns);
    }

    public RefreshResult withColumns(@Nullable Map<String, String> ofView) {
        return new RefreshResult(
                commandId,
                viewId,
                name,
                action,
                cause,
                startedAt,
                durationMillis,
                outcome,
                failure,
                failedConstraints,
                pins,
                renamedTo,
                ofView);
    }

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
