package io.lakeviews.contracts.api;

import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of refreshes with one cause. It is also the value of a run event.
 *
 * @param schedule the id of the schedule that started it
 * @param views in the order in which they ended
 */
public record Run(
        String runId,
        @Nullable String requestId,
        Trigger trigger,
        @Nullable String schedule,
        @Nullable RefreshRequest request,
        Status status,
        Instant startedAt,
        @Nullable Instant endedAt,
        List<Step> views,
        @Nullable Failure failure) {
    public enum Trigger {
        Change,
        Request,
        Schedule,
        Definition
    }

    public enum Status {
        InProgress,
        Completed,
        Failed,
        Skipped,
        Cancelled
    }

    /**
     * What became of one view.
     *
     * @param boundaries upstream views that were read as they stood, without being brought up to date
     * @param viewId stays through a rename. The first release did not record it
     */
    public record Step(
            TableName view,
            Status status,
            Instant startedAt,
            long durationMillis,
            @Nullable RefreshOutcome outcome,
            @Nullable Failure failure,
            List<TableName> boundaries,
            @Nullable String viewId) {
        public Step named(TableName name) {
            return new Step(name, status, startedAt, durationMillis, outcome, failure, boundaries, viewId);
        }
    }

    public Run withSteps(List<Step> steps) {
        return new Run(runId, requestId, trigger, schedule, request, status, startedAt, endedAt, steps, failure);
    }

    public Run with(Status newStatus, @Nullable Instant end, @Nullable Failure cause) {
        return new Run(
                runId, requestId, trigger, schedule, request, newStatus, startedAt, end, List.copyOf(views), cause);
    }
}
