package io.lakeviews.reporter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.views.Constraint;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Constraint outcomes over a period. A violation counts once, when its row first breaks the rule. The worst views and
 * rules come first.
 */
public record QualityReport(Totals totals, Map<LocalDate, Totals> days, List<View> views, List<Rule> rules) {
    public record Totals(long refreshes, long failures, long rowsProcessed, long rowsDropped, long violations) {
        static Totals of(List<Outcome> outcomes) {
            return new Totals(
                    outcomes.size(),
                    outcomes.stream().filter(Outcome::failed).count(),
                    outcomes.stream()
                            .mapToLong(outcome -> outcome.counts().rowsProcessed())
                            .sum(),
                    outcomes.stream().mapToLong(Outcome::newlyDropped).sum(),
                    outcomes.stream().mapToLong(Outcome::newViolations).sum());
        }
    }

    public record View(TableName view, Totals totals) {}

    /** {@code standing} is from the last refresh that succeeded, even one before the period. */
    public record Rule(
            TableName view,
            String constraint,
            Constraint.Action action,
            long violations,
            long standing,
            Map<LocalDate, Long> days) {}

    /** The outcomes are in the order of time. A dropped view is listed until another takes its name. */
    static QualityReport of(List<Outcome> outcomes, List<KnownView> known, Optional<TableName> only) {
        Map<String, TableName> names = new HashMap<>();
        outcomes.forEach(outcome -> names.put(outcome.viewId(), outcome.view()));
        known.forEach(view -> names.put(view.viewId(), view.view()));
        Predicate<TableName> wanted = name -> only.map(name::equals).orElse(true);
        Map<TableName, KnownView> live = known.stream()
                .filter(view -> !view.dropped() && wanted.test(view.view()))
                .collect(toMap(
                        KnownView::view,
                        view -> view,
                        (first, second) -> first.counts().equals(RefreshCounts.NONE) ? second : first));
        Map<TableName, List<Outcome>> byView = new TreeMap<>();
        for (Outcome outcome : outcomes) {
            TableName name = requireNonNull(names.get(outcome.viewId()));
            KnownView holder = live.get(name);
            if (wanted.test(name) && (holder == null || holder.viewId().equals(outcome.viewId()))) {
                byView.computeIfAbsent(name, first -> new ArrayList<>()).add(outcome);
            }
        }
        List<Outcome> counted =
                only.map(name -> byView.getOrDefault(name, List.of())).orElse(outcomes);
        return new QualityReport(
                Totals.of(counted),
                counted.stream()
                        .collect(groupingBy(
                                Outcome::day,
                                TreeMap::new,
                                Collectors.collectingAndThen(Collectors.toList(), Totals::of))),
                byView.entrySet().stream()
                        .map(view -> new View(view.getKey(), Totals.of(view.getValue())))
                        .sorted(Comparator.comparingLong(
                                (View view) -> -view.totals().violations()))
                        .toList(),
                Sets.union(byView.keySet(), live.keySet()).stream()
                        .flatMap(name -> rules(
                                name,
                                byView.getOrDefault(name, List.of()),
                                Optional.ofNullable(live.get(name))
                                        .map(KnownView::counts)
                                        .orElse(RefreshCounts.NONE)))
                        .sorted(Comparator.comparingLong(Rule::violations)
                                .thenComparingLong(Rule::standing)
                                .reversed()
                                .thenComparing(Rule::view))
                        .toList());
    }

    private static Stream<Rule> rules(TableName view, List<Outcome> outcomes, RefreshCounts now) {
        Map<String, ConstraintCount> rules = new LinkedHashMap<>();
        Table<String, LocalDate, Long> days = TreeBasedTable.create();
        for (Outcome outcome : outcomes) {
            for (ConstraintCount rule : outcome.counts().constraints()) {
                rules.put(rule.name(), rule);
                days.row(rule.name()).merge(outcome.day(), Outcome.newViolations(rule), Long::sum);
            }
        }
        now.constraints().forEach(rule -> rules.put(rule.name(), rule));
        return rules.values().stream()
                .map(rule -> new Rule(
                        view,
                        rule.name(),
                        rule.action(),
                        days.row(rule.name()).values().stream()
                                .mapToLong(Long::longValue)
                                .sum(),
                        now.constraints().contains(rule) ? rule.standing() : 0,
                        new TreeMap<>(days.row(rule.name()))));
    }
}
