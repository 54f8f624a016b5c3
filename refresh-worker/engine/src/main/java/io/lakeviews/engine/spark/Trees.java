package io.lakeviews.engine.spark;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;

/** Walks and rewrites Catalyst trees with Java functions. A rule returns its argument to leave it alone. */
public final class Trees {
    private Trees() {}

    /** Bottom up, subqueries included. */
    public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        return plan.transformUpWithSubqueries(total(rule));
    }

    /** Bottom up. */
    public static Expression rewrite(Expression expression, UnaryOperator<Expression> rule) {
        return expression.transformUp(total(rule));
    }

    /** The expressions of this node alone. */
    public static LogicalPlan rewriteExpressions(LogicalPlan node, UnaryOperator<Expression> rule) {
        return node.transformExpressionsUp(total(rule));
    }

    /** A copy of the node with another constructor argument at that position. */
    public static LogicalPlan withArgument(LogicalPlan node, int position, Object value) {
        return node.makeCopy(IntStream.range(0, node.productArity())
                .mapToObj(i -> i == position ? value : node.productElement(i))
                .toArray());
    }

    /** Parents first, subqueries included. */
    public static List<LogicalPlan> nodes(LogicalPlan plan) {
        return Scala.list(plan.collectWithSubqueries(total(UnaryOperator.<LogicalPlan>identity())));
    }

    public static List<Expression> parts(Expression expression) {
        return Scala.list(expression.collect(total(UnaryOperator.<Expression>identity())));
    }

    /** Every part of every expression of every node. */
    public static Stream<Expression> expressions(LogicalPlan plan) {
        return nodes(plan).stream()
                .flatMap(node -> Scala.list(node.expressions()).stream())
                .flatMap(expression -> parts(expression).stream());
    }

    public static <T> PartialFunction<T, T> total(UnaryOperator<T> rule) {
        return where(node -> true, rule);
    }

    public static <T> PartialFunction<T, T> where(Predicate<T> applies, UnaryOperator<T> rule) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(T node) {
                return applies.test(node);
            }

            @Override
            public T apply(T node) {
                return rule.apply(node);
            }
        };
    }
}
