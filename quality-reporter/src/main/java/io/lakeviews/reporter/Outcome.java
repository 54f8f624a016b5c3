package io.lakeviews.reporter;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.Constraint;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one refresh. A failure's message may show a row, so only its code is.
 *
 * @param policy absent if the refresh failed
 * @param reason a reason code, or the error's code
 */
record Outcome(
        TableName view,
        String viewId,
        Instant startedAt,
        long durationMillis,
        @Nullable RefreshPolicy policy,
        String reason,
        RefreshCounts counts) {
    Optional<ConstraintCount> rule(String name) {
        return counts.constraints().stream()
                .filter(rule -> rule.name().equals(name))
                .findAny();
    }

    LocalDate day() {
        return LocalDate.ofInstant(startedAt, ZoneOffset.UTC);
    }

    static Outcome of(RefreshResult result) {
        RefreshOutcome outcome = result.outcome();
        if (outcome != null) {
            return new Outcome(
                    result.name(),
                    result.viewId(),
                    result.startedAt(),
                    result.durationMillis(),
                    outcome.policy(),
                    outcome.reason().name(),
                    outcome.counts());
        }
        // The refresh stopped at the first row that broke a FAIL rule.
        List<ConstraintCount> broken = result.failedConstraints().stream()
                .map(rule -> new ConstraintCount(rule, Constraint.Action.FAIL, 1, 1L, 0))
                .toList();
        return new Outcome(
                result.name(),
                result.viewId(),
                result.startedAt(),
                result.durationMillis(),
                null,
                requireNonNull(result.failure(), "A result needs an outcome or a failure")
                        .code(),
                new RefreshCounts(0, 0, 0, 0, 0, 0, broken));
    }
}
