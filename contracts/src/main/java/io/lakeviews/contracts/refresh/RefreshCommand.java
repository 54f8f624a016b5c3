package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker needs for one step of one view. It is safe to deliver twice, late, or to two workers at once.
 *
 * @param commandId the same when a command is resent
 * @param viewId the message key. For {@link Action#LAND}, any stable id of the folder
 * @param sequence grows with each new command for the view, and starts from the clock's milliseconds so that it also
 *     grows across the loss of a catalog. A command at or below the recorded one changes nothing
 * @param name where the view or folder is now
 * @param definition absent for {@link Action#LAND} and {@link Action#CANCEL}. For {@link Action#RENAME} it has the new
 *     name
 * @param properties those in force: workspace, lakehouse, schedule and view, merged
 * @param pins a source with no pin is read at its latest version
 * @param changedFiles for a folder, the paths relative to it that changed since the last command; absent if unknown
 * @param stillRead the versions that other views stand at, of this table and of the lakehouse's sys_dq_metrics.
 *     Maintenance keeps their history. The first release did not send it
 */
public record RefreshCommand(
        String commandId,
        String viewId,
        long sequence,
        Action action,
        Cause cause,
        TableName name,
        @Nullable ViewDefinition definition,
        Map<String, String> properties,
        List<SourcePin> pins,
        @Nullable List<String> changedFiles,
        @Nullable List<TableVersion> stillRead,
        Instant clock) {

    public RefreshCommand cancelling() {
        return new RefreshCommand(
                commandId, viewId, sequence, Action.CANCEL, cause, name, null, Map.of(), List.of(), null, null, clock);
    }

    public enum Action {
        /** Makes the view's table match the definition, properties and pins, creating it if need be. */
        REFRESH,
        /** The same, by recomputing every row. */
        REBUILD,
        /** A first build that may take over an ordinary Delta table of the view's name, keeping its history. */
        ADOPT,
        /** Loads a plain CSV or Parquet folder under Tables into its landing table. */
        LAND,
        RENAME,
        DROP,
        /** A drop that may discard rows which exist nowhere else. */
        PURGE,
        /** Stops the command that has this command's id. It has no result of its own. */
        CANCEL;

        public boolean refreshes() {
            return this == REFRESH || this == REBUILD || this == ADOPT || this == LAND;
        }
    }

    public enum Cause {
        /** A source changed, or the date did. */
        CHANGE,
        /** REFRESH, a run or a schedule. */
        REQUEST,
        /** CREATE, OR REPLACE or ALTER. */
        DEFINITION
    }
}
