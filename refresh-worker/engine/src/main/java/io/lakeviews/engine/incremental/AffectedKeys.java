package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The keys that a change touches. NULL is a key like any other; with no key columns, everything is affected. */
public record AffectedKeys(Rows rows, List<Attribute> keys, Lookup values) {
    public static AffectedKeys of(Rows rows, List<Attribute> keys) {
        return new AffectedKeys(rows, keys, rows.lookup(keys));
    }

    /** Exactly the rows that have one of the keys in {@code columns}. The reader is told what to look up. */
    public LogicalPlan select(List<Attribute> columns, Function<Lookup, LogicalPlan> reader) {
        LogicalPlan candidates = reader.apply(values.translate(keys, columns));
        if (keys.isEmpty()) {
            return candidates;
        }
        LogicalPlan wanted = Plans.project(
                rows.plan(),
                keys.stream().map(key -> Expressions.as(key, key.name())).toList());
        return Plans.join(candidates, wanted, LeftSemi$.MODULE$, sameKey(columns, Plans.output(wanted)));
    }

    static Optional<Expression> sameKey(List<Attribute> left, List<Attribute> right) {
        return Expressions.all(IntStream.range(0, left.size())
                .mapToObj(i -> new EqualNullSafe(left.get(i), right.get(i)))
                .toList());
    }
}
