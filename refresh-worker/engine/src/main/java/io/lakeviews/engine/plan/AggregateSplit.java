package io.lakeviews.engine.plan;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.RewriteDistinctAggregates;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** Takes the scalar work out of an aggregate, leaving one that has plain key columns and one column a function. */
final class AggregateSplit {
    private AggregateSplit() {}

    static boolean isSplit(Aggregate aggregate) {
        List<Expression> keys = Scala.list(aggregate.groupingExpressions());
        List<NamedExpression> columns = Scala.list(aggregate.aggregateExpressions());
        return columns.size() >= keys.size()
                && columns.subList(0, keys.size()).equals(keys)
                && keys.stream().allMatch(Attribute.class::isInstance)
                && columns.stream()
                        .skip(keys.size())
                        .allMatch(column -> column instanceof Alias alias
                                && alias.child() instanceof AggregateExpression call
                                && call.resultId().equals(alias.exprId()));
    }

    static List<AggregateExpression> calls(Aggregate split) {
        return Scala.list(split.aggregateExpressions()).stream()
                .skip(split.groupingExpressions().size())
                .map(column -> (AggregateExpression) ((Alias) column).child())
                .toList();
    }

    static LogicalPlan split(Aggregate aggregate) {
        var parts = PhysicalAggregation.unapply(aggregate).get();
        List<NamedExpression> keys = Scala.list(parts._1());
        List<AggregateExpression> calls = Scala.list(parts._2());
        NamedExpression[] computed =
                keys.stream().filter(Alias.class::isInstance).toArray(NamedExpression[]::new);
        LogicalPlan input = computed.length == 0 ? aggregate.child() : Plans.append(aggregate.child(), computed);
        // With no GROUP BY, the distinct values are the only keys there are. A filter makes Spark group by them first.
        boolean byValue = keys.isEmpty()
                && calls.stream()
                        .anyMatch(call -> call.isDistinct() && call.filter().isEmpty());
        List<NamedExpression> values = calls.stream()
                .map(call -> Expressions.as(
                        byValue && call.isDistinct() && call.filter().isEmpty() ? filtered(call) : call,
                        call.resultAttribute()))
                .toList();
        LogicalPlan grouped = Plans.aggregate(
                input, keys.stream().map(NamedExpression::toAttribute).toList(), values);
        return Plans.project(
                byValue ? RewriteDistinctAggregates.rewrite((Aggregate) grouped) : grouped, Scala.list(parts._3()));
    }

    private static Expression filtered(AggregateExpression call) {
        return new AggregateExpression(
                call.aggregateFunction(), call.mode(), true, Option.apply(Expressions.literal(true)), call.resultId());
    }
}
