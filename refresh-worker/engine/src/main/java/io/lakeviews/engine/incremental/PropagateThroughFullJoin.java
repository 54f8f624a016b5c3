package io.lakeviews.engine.incremental;

import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A FULL JOIN B is A LEFT JOIN B, plus the rows of B that match nothing, padded with NULLs. */
public record PropagateThroughFullJoin(Join node, Operator left, Operator right, Operator parts) implements Operator {
    public static Operator of(Join node, Operator left, Operator right) {
        Optional<Expression> condition = Scala.optional(node.condition());
        Join matched = (Join) Plans.join(node.left(), node.right(), LeftOuter$.MODULE$, condition);
        Join unmatched = (Join) Plans.join(node.right(), node.left(), LeftAnti$.MODULE$, condition);
        LogicalPlan padded = Plans.project(
                unmatched,
                Plans.concat(
                        left.output().stream()
                                .map(column -> Expressions.as(Expressions.nullOf(column.dataType()), column.name()))
                                .toList(),
                        right.output()));
        return new PropagateThroughFullJoin(
                node,
                left,
                right,
                new PassThroughUnion(
                        Plans.output(node),
                        List.of(
                                new PropagateThroughJoin(matched, left, right),
                                new PassThroughRowWise(padded, new PropagateThroughJoin(unmatched, right, left)))));
    }

    @Override
    public List<Attribute> output() {
        return Plans.output(node);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(left, right);
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return lookup.isEverything()
                ? Plans.withChildren(node, left.rows(pass, moment, lookup), right.rows(pass, moment, lookup))
                : parts.rows(pass, moment, lookup);
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        return pass.change(parts);
    }

    @Override
    public Description describe() {
        return new Description("FULL OUTER join", "Maintained as a left join plus the unmatched right rows.", "");
    }
}
