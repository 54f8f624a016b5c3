package io.lakeviews.engine.run;

import java.util.ArrayList;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import io.lakeviews.engine.spark.Expressions;
import org.apache.spark.sql.catalyst.InternalRow;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import io.lakeviews.engine.scan.Lookup;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.scan.ValueSet;
/**
 * The stored result of a plan, which can be read many times.
 *
 * @param local the rows, if they are few enough to be held in the driver
 */
public record Rows(LogicalPlan plan, long count, Optional<List<InternalRow>> local) {
    public static Rows of(List<Attribute> columns, List<InternalRow> rows) {
        return new Rows(Plans.local(columns, rows), rows.size(), Optional.of(rows));
    }

    public List<Attribute> columns() { return Plans.output(plan); }

    public boolean isEmpty() { return count == 0; }

    /** The values that an expression takes; empty if there are too many, or no set can hold them. */
    public Optional<ValueSet> values(Expression key) {
        if (local.isEmpty() || !ValueSet.supports(key.dataType())) {
            return Optional.empty();
        }
        Expression bound = Expressions.bind(key, columns());
        List<@Nullable Object> values = new ArrayList<>(local.get().size());
        local.get().forEach(row -> values.add(bound.eval(row)));
        return Optional.of(ValueSet.of(values));
    }

    /** Finds the rows that agree with one of these in each of the columns. */
    public Lookup lookup(List<Attribute> keys) {
        Lookup lookup = Lookup.EVERYTHING;
        for (Attribute key : keys) {
            Optional<ValueSet> values = values(key);
            lookup = values.isPresent() ? lookup.and(key, values.get()) : lookup;
        }
        return lookup;
    }
}
