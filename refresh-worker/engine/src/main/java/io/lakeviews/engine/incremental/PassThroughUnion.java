package io.lakeviews.engine.incremental;

import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** UNION ALL: change(A + B) = change(A) + change(B). */
public record PassThroughUnion(List<Attribute> output, List<Operator> inputs) implements Operator {
    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return Plans.rename(
                Plans.union(inputs.stream()
                        .map(input -> input.rows(pass, moment, lookup.translate(output, input.output())))
                        .toList()),
                output);
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        return Change.sum(inputs.stream()
                        .flatMap(input -> pass.change(input).stream())
                        .toList())
                .map(change -> new Change(
                        Plans.rename(change.plan(), Plans.concat(output, List.of(Change.SIGN))), change.onlyInserts()));
    }

    @Override
    public Description describe() {
        return new Description("Union all", "The changes of its branches are added up.", "");
    }
}
