package io.lakeviews.engine.refresh;

import com.google.common.collect.Iterables;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.incremental.Change;
import io.lakeviews.engine.incremental.Netting;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.write.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A rebuild checks every row again. This finds how many of those that break a rule did not break it before. */
final class NewViolations {
    private static final Logger LOG = LoggerFactory.getLogger(NewViolations.class);

    /** A view's rows at one version, and those that it dropped. */
    record State(Stored.Table kept, Supplier<Stored.Table> dropped) {}

    /** {@code byRule} are violations; {@code droppedRows} are rows that were not dropped before. */
    record Counts(List<Long> byRule, long droppedRows) {}

    private final Pass pass;
    private final ViewPlan plan;
    private final List<Constraint> rules;

    NewViolations(Pass pass, ViewPlan plan) {
        this.pass = pass;
        this.plan = plan;
        this.rules = plan.checks().rules();
    }

    /** {@code all} counts the rows {@code after}, old and new. */
    Counts count(Progress previous, State before, State after, Counts all) {
        List<Long> violations = all.byRule();
        List<Long> fresh = new ArrayList<>(violations);
        long dropped = all.droppedRows();
        List<Integer> carried = IntStream.range(0, rules.size())
                .filter(i -> violations.get(i) > 0 && standing(previous, rules.get(i)) > 0)
                .boxed()
                .toList();
        // No fewer can be new. It is also the answer if the old rows cannot be read.
        carried.forEach(i -> fresh.set(i, Math.max(0, violations.get(i) - standing(previous, rules.get(i)))));
        if (carried.isEmpty()) {
            return all;
        }
        boolean keepsSome = Stream.concat(rules.stream(), previous.definition().constraints().stream())
                .anyMatch(rule -> rule.action() == Constraint.Action.WARN
                        && carried.stream().anyMatch(i -> rules.get(i).name().equals(rule.name())));
        try {
            List<Integer> identity = identity(before.kept().layout().schema());
            Rows both = pass.runner()
                    .run(Plans.union(List.of(
                            violating(after, keepsSome, carried, identity, 1),
                            violating(before, keepsSome, carried, identity, -1))));
            for (int i = 0; i < carried.size(); i++) {
                Rows breaking =
                        pass.runner().filter(both, new Not(both.columns().get(identity.size() + i)));
                int rule = carried.get(i);
                fresh.set(rule, Math.max(fresh.get(rule), unmatched(breaking, identity)));
            }
            if (dropped > 0) {
                Rows quarantines = pass.runner()
                        .run(Plans.union(List.of(
                                signed(rows(after.dropped().get()), identity, List.of(), 1),
                                signed(rows(before.dropped().get()), identity, List.of(), -1))));
                dropped = unmatched(quarantines, identity);
            }
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            LOG.debug("The old rows could not be checked: {}", e.getClass().getName());
        }
        return new Counts(fresh, dropped);
    }

    /** The new rows that have no old one like them. */
    private long unmatched(Rows signed, List<Integer> identity) {
        return pass.runner()
                .filter(
                        Netting.cancel(pass.runner(), signed, signed.columns().subList(0, identity.size())),
                        Change.IS_INSERT)
                .count();
    }

    /** Zero for a rule that is new, or has another condition. */
    private static long standing(Progress previous, Constraint rule) {
        boolean same = previous.definition().constraints().stream()
                .anyMatch(
                        old -> old.name().equals(rule.name()) && old.condition().equals(rule.condition()));
        return previous.outcome().counts().constraints().stream()
                .filter(old -> same && old.name().equals(rule.name()))
                .mapToLong(ConstraintCount::standing)
                .sum();
    }

    /** The columns that are the same in both states for the same row. A floating-point sum may not be. */
    private List<Integer> identity(StructType old) {
        return IntStream.range(0, plan.schema().length())
                .filter(i -> !plan.clock().varyingColumns().contains(i)
                        && place(old, plan.schema().apply(i)) >= 0
                        && !plan.schema()
                                .apply(i)
                                .dataType()
                                .existsRecursively(type -> type instanceof DoubleType || type instanceof FloatType))
                .boxed()
                .toList();
    }

    /** The rows that break one of the rules: their identity, whether they pass each, and the sign. */
    private LogicalPlan violating(
            State state, boolean keepsSome, List<Integer> carried, List<Integer> identity, int sign) {
        LogicalPlan dropped = rows(state.dropped().get());
        LogicalPlan checked =
                plan.checks().over(keepsSome ? Plans.union(List.of(dropped, rows(state.kept()))) : dropped);
        List<Attribute> columns = Plans.output(checked);
        List<Attribute> passes = carried.stream()
                .map(i -> columns.get(plan.schema().length() + i))
                .toList();
        return signed(
                new Filter(Expressions.any(passes.stream().map(Not::new).toList()), checked), identity, passes, sign);
    }

    private static LogicalPlan signed(LogicalPlan rows, List<Integer> identity, List<Attribute> more, int sign) {
        return Plans.append(
                Plans.project(
                        rows,
                        Plans.concat(
                                identity.stream().map(Plans.output(rows)::get).toList(), more)),
                Expressions.as(Expressions.literal(sign), Change.SIGN));
    }

    /** In the view's columns of today. */
    private LogicalPlan rows(Stored.Table table) {
        List<Attribute> stored = Plans.columns(table.layout().schema());
        return Plans.project(
                Stored.of(table).scan(pass.scanner(), stored, stored, Lookup.EVERYTHING),
                Arrays.stream(plan.schema().fields())
                        .map(field -> {
                            int place = place(table.layout().schema(), field);
                            return Expressions.as(
                                    place < 0 ? Expressions.nullOf(field.dataType()) : stored.get(place), field.name());
                        })
                        .toList());
    }

    private static int place(StructType schema, StructField wanted) {
        return Iterables.indexOf(
                List.of(schema.fields()),
                field -> field.name().equalsIgnoreCase(wanted.name())
                        && field.dataType().sameType(wanted.dataType()));
    }
}
