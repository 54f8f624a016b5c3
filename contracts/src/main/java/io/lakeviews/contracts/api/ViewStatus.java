package io.lakeviews.contracts.api;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view as {@code GET /api/views} shows it.
 *
 * @param definition the statement that recreates it
 * @param lagSeconds the age of the oldest base-table commit that it lacks, or of its rows' expiry
 * @param waitsFor the upstream view that holds it back, which need not be one that it reads directly
 * @param staleCause why it is Stale or Blocked
 * @param lastRefresh the last that succeeded
 * @param failure of the last attempt, if that failed
 */
public record ViewStatus(
        TableName name,
        String id,
        String definition,
        List<Column> columns,
        List<TableName> sources,
        Map<String, String> properties,
        State state,
        boolean paused,
        double lagSeconds,
        @Nullable TableName waitsFor,
        @Nullable String staleCause,
        Run.@Nullable Step lastRefresh,
        @Nullable Failure failure) {
    public enum State {
        Fresh,
        Stale,
        Refreshing,
        /** An upstream view has failed. */
        Blocked,
        Failed,
        /** Its query no longer resolves. */
        Faulted
    }
}
