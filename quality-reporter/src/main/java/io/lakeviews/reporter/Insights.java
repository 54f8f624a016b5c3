package io.lakeviews.reporter;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Judges a view's latest refresh against those before it. */
final class Insights {
    /** How many refreshes it needs to see. */
    static final int HISTORY = 40;

    private static final int IN_A_ROW = 3;
    private static final int SPIKE_FACTOR = 5;
    private static final double SPIKE_MARGIN = 0.01;
    private static final int SPIKE_ROWS = 5;
    private static final int SLOW_FACTOR = 3;
    private static final long SLOW_MARGIN_MILLIS = 1000;
    private static final Set<String> SCHEMA_FAILURES = Set.of(
            SqlError.INVALID_SQL.name(),
            CommonError.TABLE_NOT_FOUND.name(),
            ViewError.SCHEMA_DRIFT.name(),
            ViewError.INVALID_CONSTRAINT.name(),
            ViewError.INVALID_DEFINITION.name());
    /** Someone asked for these, so they are no news. */
    private static final Set<String> EXPECTED_FULL = Stream.of(
                    Reason.FIRST_BUILD, Reason.FULL_REQUESTED, Reason.POLICY_FULL)
            .map(Reason::name)
            .collect(toSet());

    /** With these a view can grow although no source did. */
    private static final Set<String> NO_NEW_DATA = Stream.of(
                    Reason.DEFINITION_CHANGED, Reason.SETTINGS_CHANGED, Reason.VIEW_CHANGED_OUTSIDE)
            .map(Reason::name)
            .collect(toSet());

    /**
     * Whether an incident holds now. With no finding, it stays as it is.
     *
     * @param constraint empty unless the incident is about one rule
     */
    record Finding(Alert.Kind kind, String constraint, boolean holds, String message) {}

    private Insights() {}

    /** The history is newest first. {@code spikes} gives the standing violations from before each open spike. */
    static List<Finding> of(List<Outcome> history, Map<String, Long> spikes) {
        Outcome latest = history.get(0);
        if (latest.policy() == null) {
            List<Finding> findings = new ArrayList<>();
            if (history.stream().takeWhile(outcome -> outcome.policy() == null).count() >= IN_A_ROW) {
                findings.add(new Finding(
                        Alert.Kind.REPEATED_FAILURES,
                        "",
                        true,
                        "The last " + IN_A_ROW + " refreshes failed, the latest with " + latest.reason() + "."));
            }
            if (SCHEMA_FAILURES.contains(latest.reason())) {
                findings.add(new Finding(
                        Alert.Kind.SOURCE_SCHEMA_BROKEN,
                        "",
                        true,
                        "The query does not fit its sources any more (" + latest.reason()
                                + "). mlv status has the details."));
            }
            return findings;
        }
        List<Outcome> worked = history.stream()
                .filter(outcome -> outcome.policy() != null && outcome.policy() != RefreshPolicy.NONE)
                .toList();
        Stream<Finding> healed = Stream.of(Alert.Kind.REPEATED_FAILURES, Alert.Kind.SOURCE_SCHEMA_BROKEN)
                .map(kind -> new Finding(kind, "", false, "The view refreshes again."));
        return latest.policy() == RefreshPolicy.NONE
                ? healed.toList()
                : Stream.of(
                                healed,
                                wentFull(worked),
                                slowdown(worked),
                                latest.counts().constraints().stream().flatMap(rule -> spike(worked, rule, spikes)))
                        .flatMap(findings -> findings)
                        .toList();
    }

    private static Stream<Finding> spike(List<Outcome> worked, ConstraintCount rule, Map<String, Long> spikes) {
        Long before = spikes.get(rule.name());
        Stream<Finding> over = Stream.of(new Finding(
                Alert.Kind.VIOLATION_SPIKE,
                rule.name(),
                false,
                rule.name() + " is back to normal, with " + rule.standing() + " violations standing."));
        if (before != null && rule.standing() <= before) {
            return over;
        }
        Outcome latest = worked.get(0);
        List<Outcome> earlier = worked.stream()
                .skip(1)
                .filter(outcome -> outcome.rule(rule.name()).isPresent())
                .toList();
        double[] rates = earlier.stream()
                .filter(outcome -> outcome.counts().rowsProcessed() > 0)
                .mapToDouble(outcome ->
                        (double) outcome.rule(rule.name()).orElseThrow().violations()
                                / outcome.counts().rowsProcessed())
                .toArray();
        if (rates.length == 0) {
            return Stream.empty();
        }
        double usual = com.google.common.math.Quantiles.median().compute(rates);
        long violations = Outcome.newViolations(rule);
        long rise =
                rule.standing() - earlier.get(0).rule(rule.name()).orElseThrow().standing();
        OptionalLong newRows = newRows(latest, violations, rise);
        long rows = newRows.orElse(latest.counts().rowsProcessed());
        double rate = (double) violations / Math.max(1, rows);
        boolean high = rate > Math.max(SPIKE_FACTOR * usual, usual + SPIKE_MARGIN);
        if (before != null) {
            return newRows.isPresent() && !high ? over : Stream.empty();
        }
        return high && violations >= SPIKE_ROWS && (!latest.rechecked() || rise > 0)
                ? Stream.of(new Finding(
                        Alert.Kind.VIOLATION_SPIKE,
                        rule.name(),
                        true,
                        String.format(
                                Locale.ROOT,
                                "%s is broken by %.1f%% of %d %s, and usually by %.1f%%.",
                                rule.name(),
                                100 * rate,
                                rows,
                                newRows.isPresent() ? "new rows" : "rows for the first time",
                                100 * usual)))
                : Stream.empty();
    }

    /**
     * The size of the batch that the refresh brought, if it brought one. A full refresh does not tell new rows from old,
     * so its batch is known only where it looks like an append: the result grew, and no violation left it.
     */
    private static OptionalLong newRows(Outcome latest, long violations, long rise) {
        RefreshCounts counts = latest.counts();
        long rows = latest.rechecked()
                ? counts.rowsAdded() - counts.rowsRemoved() + latest.newlyDropped()
                : counts.rowsProcessed();
        boolean known = !latest.rechecked()
                || (rise == violations && rows >= violations && !NO_NEW_DATA.contains(latest.reason()));
        return known && rows > 0 ? OptionalLong.of(rows) : OptionalLong.empty();
    }

    private static Stream<Finding> wentFull(List<Outcome> worked) {
        if (worked.get(0).policy() == RefreshPolicy.INCREMENTAL) {
            return Stream.of(new Finding(Alert.Kind.WENT_FULL, "", false, "The view is incremental again."));
        }
        List<Outcome> unasked = worked.stream()
                .filter(outcome -> !EXPECTED_FULL.contains(outcome.reason()))
                .toList();
        long streak = unasked.stream()
                .takeWhile(outcome -> outcome.policy() == RefreshPolicy.FULL)
                .count();
        return streak >= IN_A_ROW && streak < unasked.size()
                ? Stream.of(new Finding(
                        Alert.Kind.WENT_FULL,
                        "",
                        true,
                        "The view was incremental, and its last " + streak + " refreshes were full ("
                                + unasked.get(0).reason() + ")."))
                : Stream.empty();
    }

    private static Stream<Finding> slowdown(List<Outcome> worked) {
        List<Long> times = worked.stream()
                .filter(outcome -> outcome.policy() == worked.get(0).policy())
                .map(Outcome::durationMillis)
                .toList();
        if (times.size() < 3 * IN_A_ROW) {
            return Stream.empty();
        }
        double usual = com.google.common.math.Quantiles.median().compute(times.subList(IN_A_ROW, times.size()));
        long slow = times.stream()
                .limit(IN_A_ROW)
                .filter(time -> time > Math.max(SLOW_FACTOR * usual, usual + SLOW_MARGIN_MILLIS))
                .count();
        return slow % IN_A_ROW != 0
                ? Stream.empty()
                : Stream.of(new Finding(
                        Alert.Kind.SLOWDOWN,
                        "",
                        slow > 0,
                        "The last refresh took " + times.get(0) + " ms, and the usual one " + Math.round(usual)
                                + " ms."));
    }
}
