package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * The distinct rows of its input, with nothing stored. A changed row is counted in the new input: it is new if all
 * its copies came with the change, and gone if none is left. NULL is a value like any other.
 */
public record ProbeDistinctRows(Operator input) implements Operator {
    @Override
    public List<Attribute> output() {
        return input.output();
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return Plans.aggregate(input.rows(pass, moment, lookup), output(), List.of());
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        return pass.changedRows(input).map(changed -> {
            LogicalPlan present =
                    AffectedKeys.of(changed, output()).select(output(), lookup -> input.rows(pass, Moment.NEW, lookup));
            Attribute copy = Expressions.column("copy", DataTypes.IntegerType);
            LogicalPlan both = Plans.union(List.of(
                    Plans.append(changed.plan(), Expressions.as(Expressions.literal(0), copy)),
                    Plans.append(Change.signed(present, 0), Expressions.as(Expressions.literal(1), copy))));
            NamedExpression now = Expressions.as(Expressions.sum(copy), "now");
            NamedExpression gained = Expressions.as(Expressions.sum(Change.SIGN), "gained");
            Expression isThere = new GreaterThan(now.toAttribute(), Expressions.literal(0L));
            Expression wasThere = new GreaterThan(now.toAttribute(), gained.toAttribute());
            LogicalPlan flipped = new Filter(
                    new Not(new EqualTo(isThere, wasThere)), Plans.aggregate(both, output(), List.of(now, gained)));
            return Change.of(
                    Plans.append(
                            flipped,
                            Expressions.as(
                                    new If(isThere, Expressions.literal(1), Expressions.literal(-1)), Change.SIGN)),
                    output(),
                    pass.change(input).orElseThrow().onlyInserts());
        });
    }

    @Override
    public Description describe() {
        return new Description(
                "Distinct (" + output().stream().map(Attribute::name).collect(joining(", ")) + ")",
                "Changed rows are looked up in the input, to see if they are the first or the last of their kind.",
                "");
    }
}
