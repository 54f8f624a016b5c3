package io.lakeviews.contracts.alerts;

import io.lakeviews.contracts.names.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's word on a view that has a target lag. It is repeated while the target is missed, and sent once after.
 *
 * @param viewId the first release did not send it
 */
public record LagReport(
        TableName view,
        long lagSeconds,
        long targetSeconds,
        @Nullable String viewId) {
    public boolean missed() {
        return lagSeconds > targetSeconds;
    }
}
