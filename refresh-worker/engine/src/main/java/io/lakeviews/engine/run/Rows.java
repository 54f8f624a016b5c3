package io.lakeviews.engine.run;

import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * The stored result of a plan, which can be read many times.
 *
 * @param local the rows, if they are few enough to be held in the driver
 */
public record Rows(LogicalPlan plan, long count, Optional<List<InternalRow>> local) {
    public static Rows of(List<Attribute> columns, List<InternalRow> rows) {
        return new Rows(Plans.local(columns, rows), rows.size(), Optional.of(rows));
    }

    public List<Attribute> columns() {
        return Plans.output(plan);
    }

    public boolean isEmpty() {
        return count == 0;
    }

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
