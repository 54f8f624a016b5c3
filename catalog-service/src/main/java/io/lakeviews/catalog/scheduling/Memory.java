package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler remembers of a view between restarts. Losing it costs only a refresh that finds nothing to do.
 *
 * @param seen the state of each input at the last attempt; empty if the view needs a refresh whatever they hold
 * @param last the last attempt that succeeded
 * @param failure of the last attempt, if that failed
 * @param reload if the last attempt found a source emptied
 * @param staleSince the time of the oldest commit that its inputs have and it lacks
 * @param checked whether a worker that knows the first release's faults has looked at it. That release stored no
 *     such field
 */
public record Memory(
        Map<String, String> seen,
        Run.@Nullable Step last,
        @Nullable Failure failure,
        @Nullable Reload reload,
        @Nullable Instant staleSince,
        boolean checked) {
    public static final Memory NONE = new Memory(Map.of(), null, null, null, null, true);

    /** A wait for an emptied source to get rows again. {@code cause} is a sentence that names the source. */
    public record Reload(String cause, Instant until) {}

    /** For a view that is known only from its own last commit. */
    public static Memory recovered(Run.Step last) {
        return new Memory(Map.of(), last, null, null, null, true);
    }

    Optional<RefreshOutcome> outcome() {
        return Optional.ofNullable(last).map(Run.Step::outcome);
    }

    /** Whether the view holds what its last attempt saw. */
    boolean isSettled() {
        return failure == null && reload == null;
    }

    Memory withSeen(Map<String, String> inputs) {
        return new Memory(inputs, last, failure, reload, staleSince, checked);
    }

    Memory withStaleSince(@Nullable Instant since) {
        return new Memory(seen, last, failure, reload, since, checked);
    }
}
