package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.write.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * DISTINCT, and GROUP BY with COUNT, SUM, AVG, MIN and MAX: the change is aggregated, and merged into each group's
 * stored accumulators. A group whose last row left is deleted, unless there is no GROUP BY. A group is recomputed
 * only if it lost its least or greatest value, or a floating-point addend.
 */
public final class AdjustAggregate implements Stage {
    private static final Attribute SPOILED = Expressions.column("spoiled", DataTypes.BooleanType);

    private final Operator input;
    private final List<Attribute> groupKeys;
    /** With no GROUP BY, a constant by which the one row is joined. */
    private final List<Attribute> keys;

    private final List<Accumulator> accumulators;

    private AdjustAggregate(Operator input, List<Attribute> groupKeys, List<Accumulator> accumulators) {
        this.input = input;
        this.groupKeys = groupKeys;
        this.keys = groupKeys.isEmpty() ? List.of(Expressions.column("all", DataTypes.IntegerType)) : groupKeys;
        this.accumulators = accumulators;
    }

    /** Gives the keys, then each call's result attribute. Empty if a call or key cannot be handled this way. */
    public static Optional<Operator> of(Operator input, List<Attribute> keys, List<AggregateExpression> calls) {
        Accumulators accumulators = new Accumulators();
        List<NamedExpression> results = calls.stream()
                .flatMap(call ->
                        accumulators
                                .result(call)
                                .map(result -> Expressions.as(result, call.resultAttribute()))
                                .stream())
                .toList();
        if (results.size() < calls.size()
                || !keys.stream().map(Attribute::dataType).allMatch(Accumulators::hasOneSpelling)) {
            return Optional.empty();
        }
        Stage stage = new AdjustAggregate(input, keys, accumulators.all());
        return Optional.of(new PassThroughRowWise(
                Plans.project(Plans.local(stage.output(), List.of()), Plans.concat(keys, results)), stage));
    }

    /** For calls that all take the distinct values of one column: plain calls over the distinct pairs of key and value. */
    public static Optional<Operator> ofDistinct(Operator input, List<Attribute> keys, List<AggregateExpression> calls) {
        List<Expression> arguments = calls.stream()
                .flatMap(call -> Scala.list(call.aggregateFunction().children()).stream())
                .distinct()
                .toList();
        if (arguments.size() != 1
                || !(arguments.get(0) instanceof Attribute value)
                || !ValueSet.supports(value.dataType())
                || Expressions.indexOf(keys, value) >= 0
                || !calls.stream()
                        .allMatch(call -> call.isDistinct() && call.filter().isEmpty())) {
            return Optional.empty();
        }
        Operator pairs = new PassThroughRowWise(
                Plans.project(Plans.local(input.output(), List.of()), Plans.concat(keys, List.of(value))), input);
        return of(
                new ProbeDistinctRows(pairs),
                keys,
                calls.stream()
                        .map(call -> new AggregateExpression(
                                call.aggregateFunction(), call.mode(), false, call.filter(), call.resultId()))
                        .toList());
    }

    @Override
    public List<Attribute> output() {
        return Plans.concat(keys, accumulators.stream().map(Accumulator::state).toList());
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }

    @Override
    public LogicalPlan compute(Pass pass) {
        return compute(input.rows(pass, Moment.NEW, Lookup.EVERYTHING));
    }

    @Override
    public Optional<Rows> revise(Pass pass, Stored stored) {
        return pass.change(input).map(change -> {
            Runner runner = pass.runner();
            Rows merged = runner.run(merge(pass, stored, change));
            Rows spoiled = runner.filter(merged, SPOILED);
            if (spoiled.isEmpty()) {
                return Netting.cancel(runner, merged, output());
            }
            if (groupKeys.isEmpty()) {
                pass.beforeRecomputing(
                        input,
                        "An aggregate with no GROUP BY lost its least or greatest value, or a floating-point addend.");
            }
            LogicalPlan groups = compute(AffectedKeys.of(spoiled, groupKeys)
                    .select(groupKeys, lookup -> input.rows(pass, Moment.NEW, lookup)));
            LogicalPlan recomputed = Plans.append(
                    Change.signed(groups, 1),
                    Expressions.as(Expressions.nullOf(DataTypes.LongType), Scanner.POSITION),
                    Expressions.as(Expressions.literal(false), SPOILED));
            return Netting.cancel(
                    runner,
                    runner.run(Plans.union(List.of(new Filter(new Not(SPOILED), merged.plan()), recomputed))),
                    output());
        });
    }

    @Override
    public Description describe() {
        String by = groupKeys.stream().map(Attribute::name).collect(joining(", "));
        boolean fragile = accumulators.stream()
                .anyMatch(accumulator -> accumulator.removed().isPresent());
        return new Description(
                "Aggregate" + (by.isEmpty() ? "" : " by (" + by + ")"),
                "Stored values are adjusted by the change."
                        + (fragile
                                ? " A group that loses its least or greatest value, or a floating-point addend, is recomputed."
                                : ""),
                "A row a group, with " + accumulators.size() + " running values");
    }

    private LogicalPlan compute(LogicalPlan rows) {
        return grouped(
                rows,
                accumulators.stream()
                        .map(accumulator -> Expressions.as(accumulator.compute(), accumulator.state()))
                        .toList());
    }

    private LogicalPlan grouped(LogicalPlan rows, List<NamedExpression> values) {
        return Plans.aggregate(
                rows,
                groupKeys,
                groupKeys.isEmpty()
                        ? Plans.concat(List.of(Expressions.as(Expressions.literal(0), keys.get(0))), values)
                        : values);
    }

    /** For each changed group its stored row as a delete and its merged row as an insert, marked if spoiled. */
    private LogicalPlan merge(Pass pass, Stored stored, Change change) {
        List<NamedExpression> partials = new ArrayList<>();
        List<Expression> values = new ArrayList<>();
        List<Expression> spoiled = new ArrayList<>();
        for (Accumulator accumulator : accumulators) {
            Expression merged = accumulator.merge(added(partials, accumulator.change()));
            values.add(merged);
            accumulator
                    .removed()
                    .filter(removed -> !change.onlyInserts())
                    .ifPresent(removed -> spoiled.add(accumulator.isSpoiled(merged, added(partials, removed))));
        }
        List<Attribute> changedKeys = keys.stream()
                .map(key -> Expressions.column(key.name(), key.dataType()))
                .toList();
        Rows groups = pass.runner()
                .run(Plans.rename(
                        grouped(change.plan(), partials),
                        Plans.concat(
                                changedKeys,
                                partials.stream()
                                        .map(NamedExpression::toAttribute)
                                        .toList())));
        LogicalPlan old = stored.scan(
                pass.scanner(),
                output(),
                Plans.concat(output(), List.of(Scanner.POSITION)),
                groups.lookup(changedKeys).translate(changedKeys, keys));
        LogicalPlan joined =
                Plans.join(groups.plan(), old, LeftOuter$.MODULE$, AffectedKeys.sameKey(changedKeys, keys));
        Expression remains = groupKeys.isEmpty()
                ? Expressions.literal(true)
                : new GreaterThan(values.get(0), Expressions.literal(0L));
        List<Expression> delete = Plans.concat(
                output(),
                List.of(
                        Expressions.onlyIf(new IsNotNull(Scanner.POSITION), Expressions.literal(-1)),
                        Scanner.POSITION,
                        Expressions.literal(false)));
        List<Expression> insert = Plans.concat(
                Plans.<Expression>concat(changedKeys, values),
                List.of(
                        Expressions.onlyIf(remains, Expressions.literal(1)),
                        Expressions.nullOf(DataTypes.LongType),
                        Expressions.isTrue(Expressions.any(spoiled))));
        List<Attribute> columns =
                Plans.<Attribute>concat(output(), List.of(Change.SIGN, Scanner.POSITION, SPOILED)).stream()
                        .map(column -> column.withNullability(true))
                        .toList();
        return new Filter(
                new IsNotNull(Change.SIGN),
                new Expand(Scala.seq(List.of(Scala.seq(delete), Scala.seq(insert))), Scala.seq(columns), joined));
    }

    private static Attribute added(List<NamedExpression> columns, Expression value) {
        NamedExpression column = Expressions.as(value, "change");
        columns.add(column);
        return column.toAttribute();
    }
}
