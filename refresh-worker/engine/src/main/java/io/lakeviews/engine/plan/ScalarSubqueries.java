package io.lakeviews.engine.plan;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftSingle$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/** Turns uncorrelated scalar subqueries into joins. Spark has already done so for every other kind of subquery. */
final class ScalarSubqueries {
    private ScalarSubqueries() {}

    static LogicalPlan asJoins(LogicalPlan node) {
        boolean carriesColumns = node instanceof Project
                || node instanceof Filter
                || node instanceof Aggregate
                || node instanceof Expand
                || node instanceof Sort
                || node instanceof Join;
        List<LogicalPlan> children = Scala.list(node.children());
        LogicalPlan rewritten = Trees.rewriteExpressions(node, part -> {
            if (!(part instanceof SubqueryExpression)) {
                return part;
            }
            if (!carriesColumns || !(part instanceof ScalarSubquery scalar) || scalar.isCorrelated()) {
                throw OperatorBuilder.unsupported("this kind of subquery in " + node.nodeName());
            }
            // The same subquery may stand twice in a plan, so each use gets a column of its own.
            NamedExpression value = Expressions.as(scalar.plan().output().head(), "subquery");
            JoinType type = hasOneRow(scalar.plan()) ? Inner$.MODULE$ : LeftSingle$.MODULE$;
            children.set(
                    0,
                    Plans.join(children.get(0), Plans.project(scalar.plan(), List.of(value)), type, Optional.empty()));
            return value.toAttribute().withNullability(true);
        });
        return Plans.project(rewritten.withNewChildren(Scala.seq(children)), Plans.output(node));
    }

    private static boolean hasOneRow(LogicalPlan plan) {
        return plan instanceof Aggregate aggregate
                ? aggregate.groupingExpressions().isEmpty()
                : plan instanceof Project && hasOneRow(Plans.child(plan));
    }
}
