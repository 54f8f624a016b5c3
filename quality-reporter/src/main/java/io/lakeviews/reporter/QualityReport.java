package io.lakeviews.reporter;

import static java.util.stream.Collectors.groupingBy;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.views.Constraint;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Constraint outcomes over a period. The worst views and rules come first. */
public record QualityReport(Totals totals, Map<LocalDate, Totals> days, List<View> views, List<Rule> rules) {
    public record Totals(long refreshes, long failures, long rowsProcessed, long rowsDropped, long violations) {
        static Totals of(List<Outcome> outcomes) {
            return new Totals(
                    outcomes.size(),
                    outcomes.stream()
                            .filter(outcome -> outcome.policy() == null)
                            .count(),
                    sum(outcomes, RefreshCounts::rowsProcessed),
                    sum(outcomes, RefreshCounts::rowsDropped),
                    sum(outcomes, RefreshCounts::totalViolations));
        }

        private static long sum(List<Outcome> outcomes, ToLongFunction<RefreshCounts> count) {
            return outcomes.stream().map(Outcome::counts).mapToLong(count).sum();
        }
    }

    public record View(TableName view, Totals totals) {}

    /** {@code standing} is from the last refresh that succeeded. */
    public record Rule(
            TableName view,
            String constraint,
            Constraint.Action action,
            long violations,
            long standing,
            Map<LocalDate, Long> days) {}

    /** The outcomes are in the order of time. */
    static QualityReport of(List<Outcome> outcomes) {
        Map<List<Object>, Rule> rules = new LinkedHashMap<>();
        for (Outcome outcome : outcomes) {
            for (ConstraintCount count : outcome.counts().constraints()) {
                List<Object> key = List.of(outcome.view(), count.name());
                Rule old = rules.getOrDefault(
                        key, new Rule(outcome.view(), count.name(), count.action(), 0, 0, new TreeMap<>()));
                old.days().merge(outcome.day(), count.violations(), Long::sum);
                rules.put(
                        key,
                        new Rule(
                                old.view(),
                                old.constraint(),
                                count.action(),
                                old.violations() + count.violations(),
                                outcome.policy() == null ? old.standing() : count.standing(),
                                old.days()));
            }
        }
        return new QualityReport(
                Totals.of(outcomes),
                outcomes.stream()
                        .collect(groupingBy(
                                Outcome::day,
                                TreeMap::new,
                                Collectors.collectingAndThen(Collectors.toList(), Totals::of))),
                outcomes.stream().collect(groupingBy(Outcome::view)).entrySet().stream()
                        .map(view -> new View(view.getKey(), Totals.of(view.getValue())))
                        .sorted(Comparator.comparingLong(
                                        (View view) -> -view.totals().violations())
                                .thenComparing(View::view))
                        .toList(),
                rules.values().stream()
                        .sorted(Comparator.comparingLong(Rule::violations).reversed())
                        .toList());
    }
}
