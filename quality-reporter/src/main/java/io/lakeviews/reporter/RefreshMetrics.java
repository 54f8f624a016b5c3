package io.lakeviews.reporter;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.support.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;

/** Turns refreshes into metrics. */
final class RefreshMetrics {
    private static final String STANDING = "mlv_constraint_standing_violations";

    private final Map<List<Tag>, Long> standing = new ConcurrentHashMap<>();

    void record(Outcome outcome) {
        MetricRegistry registry = Metrics.registry();
        Tag view = Metrics.view(outcome.view());
        Tag policy = new Tag(
                "policy", outcome.policy() == null ? "none" : outcome.policy().label());
        registry.counter(
                        "mlv_refreshes",
                        view,
                        policy,
                        new Tag("status", outcome.policy() == null ? "Failed" : "Completed"),
                        new Tag("reason", outcome.reason()))
                .inc();
        registry.timer("mlv_refresh_duration", view, policy).update(Duration.ofMillis(outcome.durationMillis()));
        registry.counter("mlv_rows_processed", view).inc(outcome.counts().rowsProcessed());
        registry.counter("mlv_rows_dropped", view).inc(outcome.counts().rowsDropped());
        registry.counter("mlv_files_processed", view).inc(outcome.counts().filesProcessed());
        outcome.counts()
                .constraints()
                .forEach(rule -> registry.counter("mlv_constraint_violations", tags(outcome, rule))
                        .inc(rule.violations()));
        if (outcome.policy() != null) {
            showStanding(outcome);
        }
    }

    void showStanding(Outcome outcome) {
        // A rule that the view has lost stands at nothing.
        standing.keySet()
                .removeIf(key -> key.contains(Metrics.view(outcome.view()))
                        && outcome.rule(key.get(1).getTagValue()).isEmpty());
        for (ConstraintCount rule : outcome.counts().constraints()) {
            Tag[] tags = tags(outcome, rule);
            standing.put(List.of(tags), rule.standing());
            Metrics.registry().gauge(STANDING, () -> standing.getOrDefault(List.of(tags), 0L), tags);
        }
    }

    private static Tag[] tags(Outcome outcome, ConstraintCount rule) {
        return new Tag[] {
            Metrics.view(outcome.view()),
            new Tag("constraint", rule.name()),
            new Tag("action", rule.action().name())
        };
    }

    void forget(TableName view) {
        Metrics.forget(view, name -> !name.equals("mlv_view_lag_seconds"));
        standing.keySet().removeIf(tags -> tags.contains(Metrics.view(view)));
    }
}
