package io.lakeviews.engine.incremental;

import com.google.common.base.Preconditions;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Trees;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * A plan that runs as Spark optimised it: one that reads no table and so never changes, or a whole query that is
 * only ever refreshed in full.
 *
 * @param reads tells which leaves are source tables
 */
public record ComputeWhole(LogicalPlan plan, Function<LogicalPlan, Optional<ReadSource>> reads) implements Operator {
    @Override
    public List<Attribute> output() {
        return Plans.output(plan);
    }

    @Override
    public List<Operator> inputs() {
        return Trees.nodes(plan).stream()
                .flatMap(node -> reads.apply(node).stream())
                .map(Operator.class::cast)
                .toList();
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return Trees.rewrite(
                plan,
                node -> reads.apply(node)
                        .map(read -> read.rows(pass, moment, Lookup.EVERYTHING))
                        .orElse(node));
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        Preconditions.checkState(inputs().isEmpty(), "A query without a rule is refreshed in full");
        return Optional.empty();
    }

    @Override
    public Description describe() {
        return inputs().isEmpty()
                ? new Description("Constant rows", "They never change.", "")
                : new Description("Whole query", "Recomputed at each refresh.", "");
    }
}
