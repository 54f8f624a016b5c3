package io.lakeviews.engine.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ConvertTimezone;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UTCTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DateType;

/** Follows the value of some function, such as the clock, through an analysed plan. */
final class ValueFlow {
    private final Predicate<Expression> source;
    private final Set<ExprId> reached = new HashSet<>();
    private boolean onlyShown = true;

    ValueFlow(LogicalPlan plan, Predicate<Expression> source) {
        this.source = source;
        Lists.reverse(Trees.nodes(plan)).forEach(this::follow);
    }

    boolean reaches(Attribute column) {
        return reached.contains(column.exprId());
    }

    /** Whether the value is at most shown in a column, and nothing is computed from it or decided by it. */
    boolean isOnlyShown() {
        return onlyShown;
    }

    private void follow(LogicalPlan node) {
        if (node instanceof Union) {
            for (LogicalPlan branch : Scala.list(node.children())) {
                Streams.forEachPair(Plans.output(branch).stream(), Plans.output(node).stream(), (from, to) -> {
                    if (reaches(from)) {
                        reached.add(to.exprId());
                    }
                });
            }
        }
        // Above a shared subquery or grouping sets the columns have other identities, so the trail would be lost.
        onlyShown &=
                !(node instanceof CTERelationDef && Plans.output(node).stream().anyMatch(this::reaches));
        for (Expression expression : Scala.list(node.expressions())) {
            if (Trees.parts(expression).stream().anyMatch(this::holds)) {
                onlyShown &= isBare(expression) && !(node instanceof Expand);
                if (expression instanceof Alias alias) {
                    reached.add(alias.exprId());
                }
            }
        }
    }

    private boolean holds(Expression part) {
        return source.test(part)
                || (part instanceof Attribute column && reaches(column))
                || (part instanceof SubqueryExpression subquery
                        && Plans.output(subquery.plan()).stream().anyMatch(this::reaches));
    }

    /** The value itself, perhaps as text or in another time zone. */
    private boolean isBare(Expression value) {
        boolean wraps = value instanceof Alias
                || value instanceof UTCTimestamp
                || value instanceof ConvertTimezone
                || (value instanceof Cast && !(value.dataType() instanceof DateType));
        return wraps
                ? Scala.list(value.children()).stream().allMatch(child -> child instanceof Literal || isBare(child))
                : holds(value) && !(value instanceof SubqueryExpression);
    }
}
