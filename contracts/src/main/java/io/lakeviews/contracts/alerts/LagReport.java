package io.lakeviews.contracts.alerts;

import io.lakeviews.contracts.names.TableName;

/** The catalog's word on a view that has a target lag. It is repeated while the target is missed, and sent once after. */
public record LagReport(TableName view, long lagSeconds, long targetSeconds) {
    public boolean missed() {
        return lagSeconds > targetSeconds;
    }
}
