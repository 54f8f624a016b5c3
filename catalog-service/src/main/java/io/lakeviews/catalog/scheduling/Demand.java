package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import java.time.Instant;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Why some views are to be brought up to one moment.
 *
 * @param clock the one instant of the whole run
 * @param full the views to rebuild
 * @param upstream whether upstream views are brought up to that moment first
 * @param properties they override those of every view
 */
public record Demand(
        String runId,
        RefreshCommand.Cause cause,
        Instant clock,
        Predicate<TableName> full,
        boolean upstream,
        Map<String, String> properties) {
    static Demand of(String runId, RefreshCommand.Cause cause, Instant clock) {
        return new Demand(runId, cause, clock, view -> false, true, Map.of());
    }
}
