package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.write.Stored;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * The general rule, for windows, limits and any aggregate: rows with different keys never affect each other, so the
 * operator is run again for the keys in its input's change, and their stored rows are replaced.
 *
 * @param body applies the operator, and any row-wise steps folded into it, to some of the input
 * @param inputKeys may be fewer than the operator's own keys, or none
 * @param outputKeys the same keys in the output
 */
public record RecomputeAffectedKeys(
        String name,
        Operator input,
        UnaryOperator<LogicalPlan> body,
        List<Attribute> output,
        List<Attribute> inputKeys,
        List<Attribute> outputKeys)
        implements Stage {
    /** This stage with one more step on top, unless that step loses a key. */
    public Optional<RecomputeAffectedKeys> followedBy(LogicalPlan step) {
        List<Attribute> keys =
                outputKeys.stream().flatMap(key -> passedOn(step, key).stream()).toList();
        return keys.size() < outputKeys.size()
                ? Optional.empty()
                : Optional.of(new RecomputeAffectedKeys(
                        name,
                        input,
                        rows -> Plans.withChildren(step, body.apply(rows)),
                        Plans.output(step),
                        inputKeys,
                        keys));
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }

    @Override
    public LogicalPlan compute(Pass pass) {
        return body.apply(input.rows(pass, Moment.NEW, Lookup.EVERYTHING));
    }

    @Override
    public Optional<Rows> revise(Pass pass, Stored stored) {
        return pass.changedRows(input).map(changed -> {
            if (inputKeys.isEmpty()) {
                pass.beforeRecomputing(input, noKey());
            }
            AffectedKeys keys = AffectedKeys.of(changed, inputKeys);
            LogicalPlan fresh = body.apply(keys.select(inputKeys, lookup -> input.rows(pass, Moment.NEW, lookup)));
            LogicalPlan old = keys.select(
                    outputKeys,
                    lookup -> stored.scan(
                            pass.scanner(), output, Plans.concat(output, List.of(Scanner.POSITION)), lookup));
            return Netting.cancel(pass.runner(), pass.runner().run(Netting.against(fresh, old)), output);
        });
    }

    public String noKey() {
        return name + " has no key to split its work by. Give it a PARTITION BY or GROUP BY.";
    }

    @Override
    public Description describe() {
        String keys = inputKeys.stream().map(Attribute::name).collect(joining(", "));
        return new Description(
                name,
                keys.isEmpty()
                        ? "It has no key, so it is recomputed over its maintained input."
                        : "Recomputed for the changed values of (" + keys + ").",
                "Its result rows");
    }

    private static Optional<Attribute> passedOn(LogicalPlan step, Attribute key) {
        if (!(step instanceof Project project)) {
            return Optional.of(key);
        }
        return Scala.list(project.projectList()).stream()
                .filter(column -> (column instanceof Alias alias ? alias.child() : column) instanceof Attribute same
                        && same.exprId().equals(key.exprId()))
                .map(NamedExpression::toAttribute)
                .findFirst();
    }
}
