package io.lakeviews.engine.plan;

import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.incremental.AdjustAggregate;
import io.lakeviews.engine.incremental.ComputeWhole;
import io.lakeviews.engine.incremental.FullRefreshNeeded;
import io.lakeviews.engine.incremental.KeepLeadingRows;
import io.lakeviews.engine.incremental.Operator;
import io.lakeviews.engine.incremental.PassThroughRowWise;
import io.lakeviews.engine.incremental.PassThroughUnion;
import io.lakeviews.engine.incremental.PropagateThroughFullJoin;
import io.lakeviews.engine.incremental.PropagateThroughJoin;
import io.lakeviews.engine.incremental.ReadSource;
import io.lakeviews.engine.incremental.RecomputeAffectedKeys;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;

/** Picks the maintenance rule for each node of an optimised plan. Throws {@link FullRefreshNeeded} if one has none. */
final class OperatorBuilder {
    private final SourceReads reads;

    OperatorBuilder(SourceReads reads) {
        this.reads = reads;
    }

    Operator build(LogicalPlan node) {
        Optional<ReadSource> read = reads.of(node);
        if (read.isPresent()) {
            return read.get();
        }
        ComputeWhole whole = new ComputeWhole(node, reads::of);
        if (whole.inputs().isEmpty()) {
            return whole;
        }
        Optional<LogicalPlan> ordered = DistinctSets.ordered(node);
        if (ordered.isPresent()) {
            return build(ordered.get());
        }
        if (node instanceof Expand expand && DistinctSets.numbering(expand).isPresent()) {
            throw unsupported("these DISTINCT aggregates");
        }
        if (node instanceof Aggregate aggregate && !AggregateSplit.isSplit(aggregate)) {
            return build(AggregateSplit.split(aggregate));
        }
        if (!node.subqueries().isEmpty()) {
            return build(ScalarSubqueries.asJoins(node));
        }
        if (node instanceof Project
                || node instanceof Filter
                || node instanceof Generate
                || node instanceof Expand
                || node instanceof org.apache.spark.sql.catalyst.plans.logical.BaseEvalPython
                || node instanceof Sort) {
            return rowWise(node, build(Plans.child(node)));
        }
        // These only move rows, or drop early some that an operator above them drops anyway.
        if (node instanceof RepartitionOperation
                || node instanceof RebalancePartitions
                || node instanceof LocalLimit
                || node instanceof WindowGroupLimit) {
            return build(Plans.child(node));
        }
        if (node instanceof Union) {
            return new PassThroughUnion(
                    Plans.output(node),
                    Scala.list(node.children()).stream().map(this::build).toList());
        }
        if (node instanceof Join join) {
            return join(join);
        }
        if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (node instanceof Window window) {
            return window(window);
        }
        if (node instanceof GlobalLimit limit) {
            return limit(limit);
        }
        throw unsupported(node.nodeName());
    }

    static FullRefreshNeeded unsupported(String operator) {
        return new FullRefreshNeeded(
                Reason.UNSUPPORTED_OPERATOR,
                "There is no incremental rule for " + operator + ". Move it to a small view of its own.");
    }

    private static Operator rowWise(LogicalPlan node, Operator input) {
        Optional<? extends Operator> folded = input instanceof RecomputeAffectedKeys stage
                        && (node instanceof Project || node instanceof Filter)
                        && !node.output().isEmpty()
                ? stage.followedBy(node)
                : Optional.empty();
        return folded.isPresent() ? folded.get() : new PassThroughRowWise(node, input);
    }

    private Operator join(Join join) {
        if (join.joinType() == RightOuter$.MODULE$) {
            return build(Plans.project(
                    Plans.join(
                            /* left= */ join.right(),
                            /* right= */ join.left(),
                            LeftOuter$.MODULE$,
                            Scala.optional(join.condition())),
                    Plans.output(join)));
        }
        Operator left = build(join.left());
        Operator right = build(join.right());
        return join.joinType() == FullOuter$.MODULE$
                ? PropagateThroughFullJoin.of(join, left, right)
                : new PropagateThroughJoin(join, left, right);
    }

    private Operator aggregate(Aggregate aggregate) {
        Operator input = build(aggregate.child());
        List<Attribute> keys = Plans.output(aggregate)
                .subList(0, aggregate.groupingExpressions().size());
        List<AggregateExpression> calls = AggregateSplit.calls(aggregate);
        return AdjustAggregate.of(input, keys, calls)
                .or(() -> AdjustAggregate.ofDistinct(input, keys, calls))
                .orElseGet(() -> {
                    String name =
                            "Aggregate " + calls.stream().map(Expressions::text).collect(joining(", "));
                    return keyed(name, input, rows -> Plans.withChildren(aggregate, rows), aggregate, keys);
                });
    }

    private Operator window(Window window) {
        // The partial top-k beneath a window belongs to it.
        LogicalPlan limit = window.child();
        boolean limited = limit instanceof WindowGroupLimit;
        Operator input = build(limited ? Plans.child(limit) : limit);
        List<Attribute> keys = Scala.list(window.partitionSpec()).stream()
                .map(key -> key instanceof KnownFloatingPointNormalized normal
                                && normal.child() instanceof NormalizeNaNAndZero zero
                        ? zero.child()
                        : key)
                .filter(Attribute.class::isInstance)
                .map(Attribute.class::cast)
                .toList();
        if (!limited
                && input instanceof RecomputeAffectedKeys stage
                && !stage.outputKeys().isEmpty()
                && stage.outputKeys().stream().allMatch(key -> Expressions.indexOf(keys, key) >= 0)) {
            return stage.followedBy(window).orElseThrow();
        }
        String name = "Window "
                + Trees.expressions(Plans.withChildren(window, new OneRowRelation()))
                        .filter(WindowExpression.class::isInstance)
                        .map(call -> ((WindowExpression) call).windowFunction())
                        .map(call -> call instanceof AggregateExpression aggregate
                                ? aggregate.aggregateFunction().prettyName()
                                : call.prettyName())
                        .distinct()
                        .collect(joining(", "));
        return keyed(
                name,
                input,
                rows -> Plans.withChildren(window, limited ? Plans.withChildren(limit, rows) : rows),
                window,
                keys);
    }

    private Operator limit(GlobalLimit limit) {
        int rows = (int) limit.limitExpr().eval(InternalRow.empty());
        LogicalPlan child = limit.child() instanceof LocalLimit local ? local.child() : limit.child();
        if (child instanceof Project project && ordersRows(project.child())) {
            return build(Plans.withChildren(project, Plans.limit(project.child(), rows)));
        }
        List<SortOrder> order = child instanceof Sort sort && sort.global() ? Scala.list(sort.order()) : List.of();
        if (order.isEmpty() ? ordersRows(child) : !child.subqueries().isEmpty()) {
            throw unsupported("a LIMIT that does not follow a plain ORDER BY directly");
        }
        Operator input = KeepLeadingRows.over(build(order.isEmpty() ? child : Plans.child(child)), order, rows);
        return keyed(
                "LIMIT " + rows,
                input,
                kept -> Plans.project(KeepLeadingRows.first(kept, order, rows), Plans.output(limit)),
                limit,
                List.of());
    }

    /** Whether the rows come in an order that the query asked for. */
    private static boolean ordersRows(LogicalPlan node) {
        return node instanceof Sort
                || ((node instanceof Project
                                || node instanceof Filter
                                || node instanceof GlobalLimit
                                || node instanceof LocalLimit)
                        && ordersRows(Plans.child(node)));
    }

    private static Operator keyed(
            String name, Operator input, UnaryOperator<LogicalPlan> body, LogicalPlan node, List<Attribute> keys) {
        // Fewer keys only make the recomputed parts larger.
        List<Attribute> comparable = keys.stream()
                .filter(key -> RowOrdering.isOrderable(key.dataType()))
                .toList();
        if (comparable.isEmpty() && !keys.isEmpty()) {
            throw new FullRefreshNeeded(
                    Reason.UNCOMPARABLE_TYPE,
                    name + " is keyed by " + keys.get(0).name()
                            + ", whose type cannot be compared. Key it by a text form of that column.");
        }
        if (node.output().isEmpty()) {
            // A Parquet file needs a column.
            NamedExpression filler = Expressions.as(Expressions.literal(0), "row");
            LogicalPlan filled = Plans.append(node, filler);
            return new PassThroughRowWise(
                    Plans.project(filled, List.of()),
                    keyed(name, input, rows -> Plans.append(body.apply(rows), filler), filled, keys));
        }
        return new RecomputeAffectedKeys(name, input, body, Plans.output(node), comparable, comparable);
    }
}
