package io.lakeviews.engine.refresh;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** Finds where a step of a query depends on the order of rows that differ, and that the query leaves unordered. */
record Ties(SparkSession session) {
    /** Aggregates whose value may change with the order in which they see a group's rows. */
    private static final Set<String> BY_ARRIVAL = Set.of(
            "First",
            "Last",
            "AnyValue",
            "NthValue",
            "CollectList",
            "CollectSet",
            "ListAgg",
            "MaxBy",
            "MinBy",
            "Mode",
            "ApproximatePercentile",
            "ApproxTopK",
            "HistogramNumeric");

    /**
     * @param columns those that the ties leave open
     * @param positions those of them that number the rows
     * @param untied the step over only the groups that have no ties
     */
    record Found(Set<ExprId> columns, Set<ExprId> positions, Optional<LogicalPlan> untied) {}

    /** Unless its input is {@code settled} to one answer, the rows are taken to tie. */
    Optional<Found> at(LogicalPlan node, boolean settled) {
        if (node instanceof Window window) {
            return among(
                    node,
                    byOrder(Scala.list(window.windowExpressions())),
                    Scala.list(window.partitionSpec()),
                    keys(Scala.list(window.orderSpec())),
                    Plans.output(window.child()),
                    settled);
        }
        if (node instanceof Aggregate groups) {
            List<NamedExpression> columns = byOrder(Scala.list(groups.aggregateExpressions()));
            List<Expression> functions = columns.stream()
                    .flatMap(column -> Trees.parts((Expression) column).stream())
                    .filter(Ties::byArrival)
                    .toList();
            // Like a window, max_by and min_by have an order of their own.
            List<Expression> order = functions.stream()
                    .map(function -> function instanceof MaxMinBy by ? by.orderingExpr() : Expressions.literal(0))
                    .distinct()
                    .toList();
            return among(
                    node,
                    columns,
                    Scala.list(groups.groupingExpressions()),
                    order.size() == 1 ? order : List.of(),
                    columns.stream()
                            .flatMap(column -> Scala.list(
                                    ((Expression) column).references().toSeq())
                                    .stream())
                            .toList(),
                    settled);
        }
        if (node instanceof Deduplicate unique) {
            List<Attribute> others = Plans.output(node).stream()
                    .filter(column -> !unique.keys().contains(column))
                    .toList();
            return among(node, others, Scala.list(unique.keys()), List.of(), others, settled);
        }
        return cuts(node) && !(settled && isOrdered(node))
                ? Optional.of(new Found(ids(Plans.output(node)), Set.of(), Optional.empty()))
                : Optional.empty();
    }

    static boolean cuts(LogicalPlan node) {
        return node instanceof GlobalLimit || node instanceof LocalLimit || node instanceof Offset;
    }

    /** A subquery may be correlated, so its rows cannot be looked at alone, and are taken to tie. */
    static boolean inSubqueryOf(Expression expression) {
        return Trees.parts(expression).stream()
                .filter(SubqueryExpression.class::isInstance)
                .flatMap(subquery -> Trees.nodes(((SubqueryExpression) subquery).plan()).stream())
                .anyMatch(node ->
                        cuts(node) || Scala.list(node.expressions()).stream().anyMatch(Ties::dependsOnOrder));
    }

    private Optional<Found> among(
            LogicalPlan node,
            List<? extends NamedExpression> columns,
            List<? extends Expression> group,
            List<Expression> order,
            List<Attribute> values,
            boolean settled) {
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        LogicalPlan tied = tied(Plans.child(node), Plans.concat(group, order), values);
        if (settled && Dataset.ofRows(session, tied).isEmpty()) {
            return Optional.empty();
        }
        LogicalPlan others = Plans.join(
                Plans.child(node),
                tied,
                LeftAnti$.MODULE$,
                Expressions.all(IntStream.range(0, group.size())
                        .mapToObj(i ->
                                new EqualNullSafe(group.get(i), tied.output().apply(i)))
                        .toList()));
        return Optional.of(new Found(
                ids(columns),
                ids(columns.stream()
                        .filter(column -> Trees.parts((Expression) column).stream()
                                .anyMatch(part -> part instanceof RowNumber || part instanceof NTile))
                        .toList()),
                // An aggregate without keys gives a row even for no input.
                group.isEmpty() ? Optional.empty() : Optional.of(Plans.withChildren(node, others))));
    }

    /** Whether the rows come in an order that leaves no choice. */
    private boolean isOrdered(LogicalPlan node) {
        if (node instanceof Sort sort) {
            return sort.global()
                    && Dataset.ofRows(session, tied(sort.child(), keys(Scala.list(sort.order())), Plans.output(sort)))
                            .isEmpty();
        }
        return (cuts(node) || node instanceof Project || node instanceof SubqueryAlias) && isOrdered(Plans.child(node));
    }

    /** The keys that rows with different values share. */
    private static LogicalPlan tied(LogicalPlan rows, List<Expression> keys, List<Attribute> values) {
        LogicalPlan named = Plans.project(
                rows,
                Plans.concat(keys, values.stream().map(Ties::exact).toList()).stream()
                        .map(value -> Expressions.as(value, "c"))
                        .toList());
        NamedExpression count = Expressions.as(Expressions.count(Expressions.literal(1)), "n");
        return new Filter(
                new GreaterThan(count.toAttribute(), Expressions.literal(1L)),
                Plans.aggregate(
                        Plans.aggregate(named, Plans.output(named), List.of()),
                        Plans.output(named).subList(0, keys.size()),
                        List.of(count)));
    }

    /** Some types cannot be grouped, and a collation would take different texts for the same. */
    private static Expression exact(Attribute value) {
        return RowOrdering.isOrderable(value.dataType()) && !(value.dataType() instanceof StringType)
                ? value
                : Expressions.cast(value, DataTypes.StringType);
    }

    private static List<NamedExpression> byOrder(List<NamedExpression> columns) {
        return columns.stream()
                .filter(column -> dependsOnOrder((Expression) column))
                .toList();
    }

    private static boolean dependsOnOrder(Expression part) {
        // Ranks are computed in a ROWS frame too, but give tied rows the same value.
        if (part instanceof WindowExpression window
                && !(window.windowFunction() instanceof RankLike)
                && window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
                && frame.frameType().equals(RowFrame$.MODULE$)
                && !frame.isUnbounded()) {
            return true;
        }
        if ((part instanceof SortArray || part instanceof Size)
                && part.children().head() instanceof AggregateExpression collected
                && collected.aggregateFunction() instanceof Collect<?>) {
            return false;
        }
        return byArrival(part)
                || part instanceof RowNumber
                || Scala.list(part.children()).stream().anyMatch(Ties::dependsOnOrder);
    }

    private static boolean byArrival(Expression part) {
        return BY_ARRIVAL.contains(part.getClass().getSimpleName());
    }

    private static List<Expression> keys(List<SortOrder> order) {
        return order.stream().map(SortOrder::child).toList();
    }

    private static Set<ExprId> ids(List<? extends NamedExpression> columns) {
        return columns.stream().map(NamedExpression::exprId).collect(toSet());
    }
}
