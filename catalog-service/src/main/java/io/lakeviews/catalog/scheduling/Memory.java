package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler remembers of a view between restarts. Losing it costs only a refresh that finds nothing to do.
 *
 * @param seen the state of each input at the last attempt
 * @param last the last attempt that succeeded
 * @param failure of the last attempt, if that failed
 */
public record Memory(
        Map<String, String> seen,
        Run.@Nullable Step last,
        @Nullable Failure failure) {
    public static final Memory NONE = new Memory(Map.of(), null, null);

    Optional<RefreshOutcome> outcome() {
        return Optional.ofNullable(last).map(Run.Step::outcome);
    }
}
