package io.lakeviews.reporter;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.support.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.eclipse.microprofile.metrics.Tag;

/** Turns refreshes into metrics. Not thread-safe. */
final class RefreshMetrics {
    /** A counter, with its labels beside the view's name. */
    private record Series(String name, List<Tag> labels) {}

    /** Both are by view id, so that they can go on under a new name. */
    private final Table<String, Series, Long> counters = HashBasedTable.create();

    private final Table<String, List<Tag>, AtomicLong> standing = HashBasedTable.create();

    void record(KnownView view, Outcome outcome) {
        Tag policy = new Tag(
                "policy", outcome.policy() == null ? "none" : outcome.policy().label());
        add(
                view,
                "mlv_refreshes",
                List.of(policy, new Tag("status", outcome.status()), new Tag("reason", outcome.reason())),
                1);
        Metrics.registry()
                .timer("mlv_refresh_duration", tags(view, List.of(policy)))
                .update(Duration.ofMillis(outcome.durationMillis()));
        add(view, "mlv_rows_processed", List.of(), outcome.counts().rowsProcessed());
        add(view, "mlv_rows_dropped", List.of(), outcome.newlyDropped());
        add(view, "mlv_files_processed", List.of(), outcome.counts().filesProcessed());
        for (ConstraintCount rule : outcome.counts().constraints()) {
            add(view, "mlv_constraint_violations", labels(rule), Outcome.newViolations(rule));
        }
        showStanding(view);
    }

    void showStanding(KnownView view) {
        Map<List<Tag>, AtomicLong> gauges = standing.row(view.viewId());
        // A rule that the view has lost stands at nothing.
        gauges.forEach((labels, gauge) -> {
            if (view.counts().constraints().stream().map(RefreshMetrics::labels).noneMatch(labels::equals)) {
                gauge.set(0);
            }
        });
        for (ConstraintCount rule : view.counts().constraints()) {
            AtomicLong gauge = gauges.computeIfAbsent(labels(rule), labels -> new AtomicLong());
            gauge.set(rule.standing());
            Metrics.registry().gauge("mlv_constraint_standing_violations", gauge::get, tags(view, labels(rule)));
        }
    }

    void rename(KnownView before, KnownView after) {
        Map<Series, Long> counted = Map.copyOf(counters.row(before.viewId()));
        forget(before);
        counted.forEach((series, count) -> add(after, series.name(), series.labels(), count));
        showStanding(after);
    }

    void forget(KnownView view) {
        // Otherwise any series under its name are another view's.
        if (counters.containsRow(view.viewId()) || standing.containsRow(view.viewId())) {
            Metrics.forget(view.view(), name -> !name.equals("mlv_view_lag_seconds"));
        }
        counters.row(view.viewId()).clear();
        standing.row(view.viewId()).clear();
    }

    private void add(KnownView view, String name, List<Tag> labels, long amount) {
        counters.row(view.viewId()).merge(new Series(name, labels), amount, Long::sum);
        Metrics.registry().counter(name, tags(view, labels)).inc(amount);
    }

    private static List<Tag> labels(ConstraintCount rule) {
        return List.of(
                new Tag("constraint", rule.name()),
                new Tag("action", rule.action().name()));
    }

    private static Tag[] tags(KnownView view, List<Tag> labels) {
        return Stream.concat(Stream.of(Metrics.view(view.view())), labels.stream())
                .toArray(Tag[]::new);
    }
}
