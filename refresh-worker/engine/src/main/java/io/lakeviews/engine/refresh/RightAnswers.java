package io.lakeviews.engine.refresh;

import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * What all right answers to a query have in common. There are several where it depends on the order of rows that tie.
 *
 * @param open the columns in which the answers may differ
 * @param sameCount whether they all have the same rows once the open columns are left out
 * @param positions the open columns that only number the rows, so that a filter on one keeps equally many in each answer
 * @param certain rows that every answer has
 */
record RightAnswers(Set<ExprId> open, boolean sameCount, Set<ExprId> positions, LogicalPlan certain) {
    /** Runs queries, to learn whether the rows do tie. The plan is analysed, and its CTEs are inlined. */
    static RightAnswers of(LogicalPlan node, Ties ties) {
        List<RightAnswers> inputs = Scala.list(node.children()).stream()
                .map(child -> of(child, ties))
                .toList();
        boolean settled = inputs.stream().allMatch(RightAnswers::isOne);
        Set<ExprId> open =
                inputs.stream().flatMap(input -> input.open.stream()).collect(Collectors.toCollection(HashSet::new));
        boolean sameCount = inputs.stream().allMatch(RightAnswers::sameCount);
        List<Expression> expressions = Scala.list(node.expressions());
        List<Expression> varying = expressions.stream()
                .filter(expression -> reads(expression, open) || Ties.inSubqueryOf(expression))
                .toList();
        Optional<Ties.Found> found = ties.at(node, settled);
        if (settled && varying.isEmpty() && found.isEmpty()) {
            return new RightAnswers(Set.of(), true, Set.of(), node);
        }
        Set<ExprId> positions = new HashSet<>();
        if (node instanceof Project || node instanceof SubqueryAlias || node instanceof Window) {
            positions.addAll(inputs.get(0).positions);
        }
        found.ifPresent(tied -> {
            open.addAll(tied.columns());
            positions.addAll(settled ? tied.positions() : Set.of());
        });
        if (node instanceof Project || node instanceof Window || node instanceof Aggregate) {
            // A window's keys are also part of each of its columns.
            varying.stream()
                    .filter(NamedExpression.class::isInstance)
                    .forEach(column -> open.add(((NamedExpression) column).exprId()));
            sameCount &= !(node instanceof Aggregate groups
                    && Scala.list(groups.groupingExpressions()).stream().anyMatch(varying::contains));
        } else if (node instanceof Filter filter && onlyByPosition(filter, inputs.get(0))) {
            open.addAll(ids(Plans.output(node).stream()));
        } else if (node instanceof Union) {
            open.addAll(ids(IntStream.range(0, node.output().size())
                    .filter(i -> Scala.list(node.children()).stream()
                            .anyMatch(child ->
                                    open.contains(child.output().apply(i).exprId())))
                    .mapToObj(Plans.output(node)::get)));
        } else if (node instanceof Filter || node instanceof Join) {
            sameCount &= varying.isEmpty();
        } else if (!(node instanceof SubqueryAlias || node instanceof Sort || Ties.cuts(node))) {
            sameCount &= settled && varying.isEmpty();
        }
        LogicalPlan certain = expressions.stream().anyMatch(Ties::inSubqueryOf)
                ? none(node)
                : found.filter(tied -> settled)
                        .flatMap(Ties.Found::untied)
                        .orElseGet(() -> keepsRowsApart(node)
                                ? node.withNewChildren(Scala.seq(inputs.stream()
                                        .map(RightAnswers::certain)
                                        .toList()))
                                : none(node));
        open.retainAll(ids(Plans.output(node).stream()));
        return new RightAnswers(open, sameCount, positions, certain);
    }

    boolean isOne() {
        return open.isEmpty() && sameCount;
    }

    /** Whether fewer input rows give just fewer output rows. */
    private static boolean keepsRowsApart(LogicalPlan node) {
        return node instanceof Project
                || node instanceof Filter
                || node instanceof SubqueryAlias
                || node instanceof Sort
                || node instanceof Union
                || (node instanceof Join join && join.joinType() instanceof InnerLike);
    }

    private static boolean onlyByPosition(Filter filter, RightAnswers input) {
        return filter.condition().references().size() == 1
                && reads(filter.condition(), input.positions)
                && !Ties.inSubqueryOf(filter.condition());
    }

    private static boolean reads(Expression expression, Set<ExprId> columns) {
        return Scala.list(expression.references().toSeq()).stream()
                .anyMatch(column -> columns.contains(column.exprId()));
    }

    private static Set<ExprId> ids(Stream<Attribute> columns) {
        return columns.map(Attribute::exprId).collect(Collectors.toSet());
    }

    private static LogicalPlan none(LogicalPlan node) {
        return Plans.local(Plans.output(node), List.of());
    }
}
