package io.lakeviews.engine.incremental;

import io.lakeviews.engine.spark.Expressions;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * A sum has ten more digits than its addends, so Spark adds most amounts as BigDecimals. Summing three slices of their
 * bits as longs gives the same result in half the time.
 */
final class DecimalSum {
    /** It takes four trillion rows in one group to overflow the sum of a slice. */
    private static final int SLICE_BITS = 21;

    private static final int SLICES = 3;

    private DecimalSum() {}

    /** Any other addend gets Spark's own sum. */
    static Expression of(Expression addend) {
        Expression plain = Expressions.sum(addend);
        if (!(addend.dataType() instanceof DecimalType type) || type.precision() > Decimal.MAX_LONG_DIGITS()) {
            return plain;
        }
        DecimalType roomy = new DecimalType(DecimalType.MAX_PRECISION(), type.scale());
        Expression total = IntStream.range(0, SLICES)
                .mapToObj(slice -> Expressions.cast(sumOfSlice(addend, type.scale(), slice), roomy))
                .reduce((left, right) -> new DecimalAddNoOverflowCheck(left, right, roomy))
                .orElseThrow();
        return new CheckOverflow(total, (DecimalType) plain.dataType(), false);
    }

    private static Expression sumOfSlice(Expression addend, int scale, int slice) {
        Expression shifted = new ShiftRight(new UnscaledValue(addend), Expressions.literal(slice * SLICE_BITS));
        // The highest slice keeps the sign.
        Expression bits =
                slice == SLICES - 1 ? shifted : new BitwiseAnd(shifted, Expressions.literal((1L << SLICE_BITS) - 1));
        // 19 digits times 18 make 38, so the product is never rounded.
        return new Multiply(
                Expressions.cast(Expressions.sum(bits), new DecimalType(19, 0)),
                new Literal(
                        Decimal.apply(BigDecimal.valueOf(1L << (slice * SLICE_BITS), scale), 18, scale),
                        new DecimalType(18, scale)));
    }
}
