package io.lakeviews.contracts.alerts;

import io.lakeviews.contracts.names.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One incident, as it is raised and again as it clears.
 *
 * @param constraint for a spike, the rule
 */
public record Alert(
        String id,
        Kind kind,
        State state,
        TableName view,
        @Nullable String constraint,
        String message,
        Instant at) {
    public enum Kind {
        VIOLATION_SPIKE,
        REPEATED_FAILURES,
        SOURCE_SCHEMA_BROKEN,
        SLOWDOWN,
        TARGET_LAG_MISSED,
        WENT_FULL
    }

    public enum State {
        Raised,
        Cleared
    }

    public Alert renamed(TableName name) {
        return new Alert(id, kind, state, name, constraint, message, at);
    }

    public Alert cleared(String why, Instant now) {
        return new Alert(id, kind, State.Cleared, view, constraint, why, now);
    }
}
