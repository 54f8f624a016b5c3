package io.lakeviews.engine.incremental;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import scala.collection.immutable.Seq;

/**
 * A stored number of a group that a change can adjust without reading the group's other rows. NULL inputs are
 * ignored.
 *
 * @param state the stored column
 */
record Accumulator(Kind kind, Expression input, Attribute state) {
    enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX
    }

    static Accumulator of(Kind kind, Expression input) {
        return new Accumulator(
                kind,
                input,
                Expressions.column(kind.name(), aggregate(kind, input).dataType()));
    }

    /** Over all rows of a group. */
    Expression compute() {
        return kind == Kind.SUM ? DecimalSum.of(input) : aggregate(kind, input);
    }

    /** Over a group's signed rows: what to merge into the stored value. */
    Expression change() {
        return switch (kind) {
            case COUNT -> Expressions.sum(new If(new IsNull(input), Expressions.literal(0), Change.SIGN));
            case SUM -> Expressions.sum(new If(Change.IS_INSERT, input, new UnaryMinus(input)));
            case MIN, MAX -> aggregate(kind, Expressions.onlyIf(Change.IS_INSERT, input));
        };
    }

    /** Over a group's signed rows: the removed value that matters most, if removing any can spoil the stored one. */
    Optional<Expression> removed() {
        Expression gone = Expressions.onlyIf(Change.IS_DELETE, input);
        return switch (kind) {
            case COUNT -> Optional.empty();
            // Subtraction cannot undo rounding, NaN or infinity.
            case SUM ->
                input.dataType() instanceof DoubleType ? Optional.of(aggregate(Kind.MAX, gone)) : Optional.empty();
            case MIN, MAX -> Optional.of(aggregate(kind, gone));
        };
    }

    Expression merge(Expression change) {
        Seq<Expression> both = Scala.seq(List.of(state, change));
        return switch (kind) {
            case COUNT, SUM -> new Coalesce(Scala.seq(List.of(add(change), state, change)));
            case MIN -> new Least(both);
            case MAX -> new Greatest(both);
        };
    }

    /** Whether the merged value cannot be trusted, given what {@link #removed} gave. */
    Expression isSpoiled(Expression merged, Expression removed) {
        return switch (kind) {
            case COUNT, SUM -> new IsNotNull(removed);
            case MIN -> new LessThanOrEqual(removed, merged);
            case MAX -> new GreaterThanOrEqual(removed, merged);
        };
    }

    private Expression add(Expression change) {
        // Plain addition of wide decimals would give up scale.
        return state.dataType() instanceof DecimalType decimal
                ? new CheckOverflow(new DecimalAddNoOverflowCheck(state, change, decimal), decimal, false)
                : new Add(state, change);
    }

    private static Expression aggregate(Kind kind, Expression input) {
        return switch (kind) {
            case COUNT -> Expressions.count(input);
            case SUM -> Expressions.sum(input);
            case MIN -> new Min(input).toAggregateExpression();
            case MAX -> new Max(input).toAggregateExpression();
        };
    }
}
