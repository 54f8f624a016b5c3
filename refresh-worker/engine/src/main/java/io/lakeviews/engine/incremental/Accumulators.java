package io.lakeviews.engine.incremental;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;

/** Collects the accumulators that a group's aggregate functions need. The first counts the group's rows. */
final class Accumulators {
    /** A sum has ten more digits, so up to here it takes over ten billion rows in one group to overflow. */
    private static final int MAX_ROOMY_PRECISION = 28;

    private final List<Accumulator> all =
            new ArrayList<>(List.of(Accumulator.of(Accumulator.Kind.COUNT, Expressions.literal(1))));

    List<Accumulator> all() {
        return List.copyOf(all);
    }

    /** The function's result in terms of stored columns; empty if it cannot be adjusted. */
    Optional<Expression> result(AggregateExpression call) {
        AggregateFunction function = call.aggregateFunction();
        if (call.isDistinct() || function.children().size() != 1) {
            return Optional.empty();
        }
        Expression argument = function.children().head();
        Expression input = Scala.optional(call.filter())
                .map(filter -> Expressions.onlyIf(filter, argument))
                .orElse(argument);
        if (function instanceof Count) {
            return Optional.of(count(input));
        }
        if ((function instanceof Min || function instanceof Max) && hasOneSpelling(input.dataType())) {
            return Optional.of(state(function instanceof Min ? Accumulator.Kind.MIN : Accumulator.Kind.MAX, input));
        }
        if (function instanceof Sum sum
                && canSubtract(input.dataType(), sum.evalContext().evalMode())) {
            return Optional.of(sum(
                    input.dataType() instanceof DecimalType ? input : Expressions.cast(input, sum.dataType()), input));
        }
        if (function instanceof Average average && canSubtract(input.dataType(), average.evalMode())) {
            return Optional.of(average(average, input));
        }
        return Optional.empty();
    }

    /** Whether values that compare as equal are identical, so that any one of them can stand for the others. */
    static boolean hasOneSpelling(DataType type) {
        return RowOrdering.isOrderable(type) && UnsafeRowUtils.isBinaryStable(type);
    }

    /** Spark's own final step, so the result has its type and rounding. */
    private Expression average(Average average, Expression input) {
        DataType type = input.dataType();
        // Whole numbers are summed exactly, which Spark's doubles are too up to 2^53.
        DataType exact = type instanceof LongType
                ? new DecimalType(20, 0)
                : type instanceof IntegralType
                        ? DataTypes.LongType
                        : type instanceof DecimalType ? type : DataTypes.DoubleType;
        Expression total = Expressions.cast(sum(Expressions.cast(input, exact), input), average.sumDataType());
        Expression rows = count(input);
        Expression result = Trees.rewrite(
                average.evaluateExpression(),
                part -> part.equals(average.sum()) ? total : part.equals(average.count()) ? rows : part);
        return Expressions.onlyIf(new GreaterThan(rows, Expressions.literal(0L)), result);
    }

    /** A sum whose values have all left is NULL, whatever is stored. */
    private Expression sum(Expression addend, Expression input) {
        return Expressions.onlyIf(
                new GreaterThan(count(input), Expressions.literal(0L)), state(Accumulator.Kind.SUM, addend));
    }

    private Expression count(Expression input) {
        return input.foldable() && !input.nullable() ? all.get(0).state() : state(Accumulator.Kind.COUNT, input);
    }

    private Attribute state(Accumulator.Kind kind, Expression input) {
        return all.stream()
                .filter(known -> known.kind() == kind && known.input().semanticEquals(input))
                .findAny()
                .orElseGet(() -> {
                    all.add(Accumulator.of(kind, input));
                    return all.get(all.size() - 1);
                })
                .state();
    }

    /** Not where an overflow turns the sum into NULL, from which nothing can be subtracted. */
    private static boolean canSubtract(DataType type, scala.Enumeration.Value mode) {
        return type instanceof NumericType
                && (mode.equals(EvalMode.ANSI())
                        || (mode.equals(EvalMode.LEGACY())
                                && !(type instanceof DecimalType decimal
                                        && decimal.precision() > MAX_ROOMY_PRECISION)));
    }
}
