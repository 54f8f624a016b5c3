package io.lakeviews.engine.incremental;

import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import scala.collection.immutable.Seq;

/**
 * A projection, filter, generator, expansion, sort or Python UDF. Each row's result depends on that row alone, so change(f(A)) =
 * f(change(A)), whatever the NULLs and duplicates.
 */
public record PassThroughRowWise(LogicalPlan node, Operator input) implements Operator {
    @Override
    public List<Attribute> output() {
        return Plans.output(node);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return Plans.withChildren(node, input.rows(pass, moment, beneath(lookup)));
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        return pass.change(input).map(change -> Change.of(carryingSign(change.plan()), output(), change.onlyInserts()));
    }

    @Override
    public Description describe() {
        String name =
                node instanceof Filter filter ? "Filter " + Expressions.text(filter.condition()) : node.nodeName();
        return new Description(name, "Applied to the changed rows.", "");
    }

    private LogicalPlan carryingSign(LogicalPlan change) {
        if (node instanceof Project project) {
            return Plans.project(change, Plans.concat(Scala.list(project.projectList()), List.of(Change.SIGN)));
        }
        if (node instanceof Expand expand) {
            List<Seq<Expression>> projections = Scala.list(expand.projections()).stream()
                    .map(projection ->
                            Scala.seq(Plans.<Expression>concat(Scala.list(projection), List.of(Change.SIGN))))
                    .toList();
            return new Expand(Scala.seq(projections), Scala.seq(Plans.concat(output(), List.of(Change.SIGN))), change);
        }
        return node instanceof Sort ? change : Plans.withChildren(node, change);
    }

    private Lookup beneath(Lookup lookup) {
        if (node instanceof Project project) {
            return lookup.translate(
                    output(),
                    Scala.list(project.projectList()).stream()
                            .map(Expression.class::cast)
                            .toList());
        }
        if (node instanceof Expand expand) {
            // Only a column that every projection takes from the same input can be looked up.
            List<Seq<Expression>> projections = Scala.list(expand.projections());
            return lookup.translate(
                    output(),
                    IntStream.range(0, output().size())
                            .mapToObj(i -> projections.stream()
                                                    .map(projection -> projection.apply(i))
                                                    .distinct()
                                                    .count()
                                            == 1
                                    ? projections.get(0).apply(i)
                                    : Expressions.literal(0))
                            .toList());
        }
        return lookup.within(input.output());
    }
}
