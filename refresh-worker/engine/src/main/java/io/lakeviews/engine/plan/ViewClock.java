package io.lakeviews.engine.plan;

import io.lakeviews.contracts.views.ClockUse;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * How a view's rows depend on the clock. Stamps do not count.
 *
 * @param followsTime whether a row can enter, leave or change at any moment
 * @param varyingColumns the ordinals of those that may differ in a recompute of the same sources, stamps included
 */
public record ViewClock(
        ClockUse use, boolean readsDate, boolean followsTime, List<Integer> varyingColumns, ZoneId zone) {
    public LocalDate date(Instant clock) {
        return LocalDate.ofInstant(clock, zone);
    }

    /** From when on rows that were computed at this instant may be out of date, with no commit. */
    public Optional<Instant> expiry(Instant computed) {
        if (followsTime) {
            return Optional.of(computed);
        }
        return readsDate
                ? Optional.of(date(computed).plusDays(1).atStartOfDay(zone).toInstant())
                : Optional.empty();
    }
}
