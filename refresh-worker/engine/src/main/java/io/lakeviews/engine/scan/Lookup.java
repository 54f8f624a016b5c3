package io.lakeviews.engine.scan;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.IntegralType;

/**
 * Which rows a reader needs: those whose value in each of these columns is in the set beside it. A reader may return
 * other true rows as well.
 */
public record Lookup(Map<ExprId, ValueSet> sets) {
    public static final Lookup EVERYTHING = new Lookup(Map.of());

    public boolean isEverything() {
        return sets.isEmpty();
    }

    public Optional<ValueSet> of(Attribute column) {
        return Optional.ofNullable(sets.get(column.exprId()));
    }

    /** Adds a set for a column, seen through casts that keep its numbers. Any other expression adds nothing. */
    public Lookup and(Expression key, ValueSet values) {
        Optional<Attribute> column = column(key);
        if (column.isEmpty()) {
            return this;
        }
        Map<ExprId, ValueSet> more = new HashMap<>(sets);
        more.merge(column.get().exprId(), values, (one, other) -> one.size() <= other.size() ? one : other);
        return new Lookup(more);
    }

    /** The same rows in terms of {@code to}, each of which gives the column of {@code from} at its position. */
    public Lookup translate(List<Attribute> from, List<? extends Expression> to) {
        Lookup translated = EVERYTHING;
        for (int i = 0; i < from.size(); i++) {
            ValueSet values = sets.get(from.get(i).exprId());
            translated = values == null ? translated : translated.and(to.get(i), values);
        }
        return translated;
    }

    public Lookup within(List<Attribute> columns) {
        return translate(columns, columns);
    }

    public Lookup without(Predicate<ValueSet> unwanted) {
        return new Lookup(Map.copyOf(Maps.filterValues(sets, unwanted.negate()::test)));
    }

    /** The column whose values the expression passes on, if it is such an expression. */
    public static Optional<Attribute> column(Expression key) {
        if (key instanceof Alias alias) {
            return column(alias.child());
        }
        if (key instanceof Cast cast
                && cast.dataType() instanceof IntegralType
                && cast.child().dataType() instanceof IntegralType
                && cast.dataType().defaultSize() >= cast.child().dataType().defaultSize()) {
            return column(cast.child());
        }
        return key instanceof Attribute column && ValueSet.supports(column.dataType())
                ? Optional.of(column)
                : Optional.empty();
    }
}
