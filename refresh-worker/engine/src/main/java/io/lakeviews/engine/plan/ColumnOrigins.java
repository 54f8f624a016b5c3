package io.lakeviews.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.lakeviews.engine.incremental.Stage;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.AtomicType;

/**
 * Tells the columns of an optimised plan apart by how they are computed. Stages store columns by position, and Spark
 * orders some by a hash that differs each time that it plans, as it does a subquery's many outer columns.
 */
final class ColumnOrigins {
    private final Map<ExprId, String> origins = new HashMap<>();
    private final boolean fixedConstants;
    private int leaves;

    private ColumnOrigins(LogicalPlan plan, boolean fixedConstants) {
        this.fixedConstants = fixedConstants;
        LogicalPlan ordered =
                Trees.rewrite(plan, node -> DistinctSets.ordered(node).orElse(node));
        Lists.reverse(Trees.nodes(ordered)).forEach(this::learn);
    }

    /**
     * For each stage and column, a text that is the same in every plan of the query.
     *
     * @param fixedConstants false if a clock that does not rebuild the view has been folded into some of them
     */
    static List<List<String>> of(List<Stage> stages, LogicalPlan plan, boolean fixedConstants) {
        if (stages.isEmpty()) {
            return List.of();
        }
        ColumnOrigins known = new ColumnOrigins(plan, fixedConstants);
        return stages.stream()
                .map(stage -> stage.output().stream().map(known::origin).toList())
                .toList();
    }

    /** Empty for a column that Spark's optimiser never saw. */
    private String origin(Attribute column) {
        return origins.getOrDefault(column.exprId(), "");
    }

    private void learn(LogicalPlan node) {
        List<Attribute> columns = Plans.output(node);
        if (node instanceof LeafNode) {
            leaves++;
            columns.forEach(column -> note(column.exprId(), leaves + ":" + column.name()));
        } else if (node instanceof Expand expand) {
            for (int i = 0; i < columns.size(); i++) {
                int at = i;
                note(
                        columns.get(at).exprId(),
                        Scala.list(expand.projections()).stream()
                                .map(row -> describe(row.apply(at)))
                                .sorted()
                                .toList()
                                .toString());
            }
        } else {
            for (Expression expression : Scala.list(node.expressions())) {
                if (expression instanceof Alias alias) {
                    note(alias.exprId(), describe(alias.child()));
                }
            }
        }
    }

    /** As a digest, so that a long chain of projections stays short. */
    private void note(ExprId column, String origin) {
        origins.putIfAbsent(
                column,
                Hashing.farmHashFingerprint64().hashString(origin, UTF_8).toString());
    }

    private String describe(Expression expression) {
        if (expression instanceof Attribute column) {
            return origin(column);
        }
        return fixedConstants && expression instanceof Literal && expression.dataType() instanceof AtomicType
                ? expression.toString()
                : expression.nodeName()
                        + Scala.list(expression.children()).stream()
                                .map(this::describe)
                                .toList();
    }
}
