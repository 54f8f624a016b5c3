package io.lakeviews.reporter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.Constraint;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one refresh. A failure's message may show a row, so only its code is.
 *
 * @param view its name at the time
 * @param policy absent if the refresh failed or was cancelled
 * @param reason a reason code, or the error's code
 * @param onTrial whether it tried a new definition
 */
record Outcome(
        TableName view,
        String viewId,
        Instant startedAt,
        long durationMillis,
        @Nullable RefreshPolicy policy,
        String reason,
        RefreshCounts counts,
        boolean onTrial) {
    static Outcome of(RefreshResult result, KnownView before) {
        RefreshOutcome outcome = result.outcome();
        // A refresh stops at the first row that breaks a FAIL rule, and each retry meets that row again.
        List<ConstraintCount> broken = result.failedConstraints().stream()
                .map(rule -> new ConstraintCount(
                        rule, Constraint.Action.FAIL, 1, before.blockedBy().contains(rule) ? 0L : 1L, 0))
                .toList();
        return new Outcome(
                        result.name(),
                        result.viewId(),
                        result.startedAt(),
                        result.durationMillis(),
                        outcome == null ? null : outcome.policy(),
                        outcome == null
                                ? requireNonNull(result.failure(), "A result needs an outcome or a failure")
                                        .code()
                                : outcome.reason().name(),
                        outcome == null ? new RefreshCounts(0, 0, null, 0, 0, 0, 0, broken) : outcome.counts(),
                        result.cause() == RefreshCommand.Cause.DEFINITION)
                .completed(before.counts());
    }

    /** Stored outcomes in the order of time, with the new violations that the first release did not record. */
    static List<Outcome> completed(List<Outcome> stored) {
        Map<String, RefreshCounts> lastGood = new HashMap<>();
        List<Outcome> completed = new ArrayList<>();
        for (Outcome outcome : stored) {
            completed.add(outcome.completed(lastGood.getOrDefault(outcome.viewId, outcome.counts)));
            if (outcome.policy != null) {
                lastGood.put(outcome.viewId, outcome.counts);
            }
        }
        return completed;
    }

    static long newViolations(ConstraintCount rule) {
        return requireNonNullElse(rule.newViolations(), rule.violations());
    }

    long newViolations() {
        return counts.constraints().stream().mapToLong(Outcome::newViolations).sum();
    }

    /** The dropped rows that were not dropped before. Each of them breaks a rule anew. */
    long newlyDropped() {
        return Math.min(
                requireNonNullElse(counts.rowsNewlyDropped(), counts.rowsDropped()),
                counts.constraints().stream()
                        .filter(rule -> rule.action() == Constraint.Action.DROP)
                        .mapToLong(Outcome::newViolations)
                        .sum());
    }

    /** Whether it may have checked rows that an earlier refresh had checked. */
    boolean rechecked() {
        return policy == RefreshPolicy.FULL && !reason.equals(Reason.FIRST_BUILD.name());
    }

    boolean failed() {
        return policy == null && !reason.equals(CommonError.CANCELLED.name());
    }

    /** A cancel, or the failure of a definition on trial, says nothing about the view's health. */
    boolean showsHealth() {
        return policy != null || (failed() && !onTrial);
    }

    String status() {
        return policy != null ? "Completed" : failed() ? "Failed" : "Cancelled";
    }

    Optional<ConstraintCount> rule(String name) {
        return rule(counts, name);
    }

    LocalDate day() {
        return LocalDate.ofInstant(startedAt, ZoneOffset.UTC);
    }

    private static Optional<ConstraintCount> rule(RefreshCounts counts, String name) {
        return counts.constraints().stream()
                .filter(rule -> rule.name().equals(name))
                .findAny();
    }

    /** Where a full refresh does not say which violations are new, they are the rise in those that stand. */
    private Outcome completed(RefreshCounts before) {
        if (!rechecked()) {
            return this;
        }
        List<ConstraintCount> rules = counts.constraints().stream()
                .map(rule -> new ConstraintCount(
                        rule.name(),
                        rule.action(),
                        rule.violations(),
                        requireNonNullElse(
                                rule.newViolations(),
                                Math.max(
                                        0,
                                        rule.standing()
                                                - rule(before, rule.name())
                                                        .map(ConstraintCount::standing)
                                                        .orElse(0L))),
                        rule.standing()))
                .toList();
        return new Outcome(
                view,
                viewId,
                startedAt,
                durationMillis,
                policy,
                reason,
                new RefreshCounts(
                        counts.rowsProcessed(),
                        counts.rowsDropped(),
                        counts.rowsNewlyDropped(),
                        counts.rowsAdded(),
                        counts.rowsRemoved(),
                        counts.rowsRead(),
                        counts.filesProcessed(),
                        rules),
                onTrial);
    }
}
