package io.lakeviews.engine.scan;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/** Gives each value of one column a whole number, from which the very same value comes back. */
interface Coding {
    interface Encoder {
        long encode(ColumnVector values, int row);
    }

    interface Range {
        boolean overlaps(long least, long greatest);
    }

    /** Tells the codes of some values, and the ranges that may hold one. */
    record Search(LongPredicate code, Range range) {}

    /** Empty for nested and binary types. */
    static Optional<Coding> of(DataType type) {
        if (ValueSet.isNumber(type)) {
            return Optional.of(new Direct(ValueSet.numberReader(type), code -> ValueSet.boxed(code, type)));
        }
        if (type instanceof DecimalType decimal) {
            return Optional.of(ofDecimal(decimal.precision(), decimal.scale()));
        }
        if (type instanceof DoubleType) {
            return Optional.of(new Direct(
                    (values, row) -> Double.doubleToRawLongBits(values.getDouble(row)), Double::longBitsToDouble));
        }
        if (type instanceof FloatType) {
            return Optional.of(new Direct(
                    (values, row) -> Float.floatToRawIntBits(values.getFloat(row)),
                    code -> Float.intBitsToFloat((int) code)));
        }
        if (type instanceof BooleanType) {
            return Optional.of(new Direct((values, row) -> values.getBoolean(row) ? 1 : 0, code -> code == 1));
        }
        return type instanceof StringType
                ? Optional.of(new Dictionary(ColumnVector::getUTF8String, text -> text))
                : Optional.empty();
    }

    private static Coding ofDecimal(int precision, int scale) {
        return precision <= Decimal.MAX_LONG_DIGITS()
                ? new Direct(
                        (values, row) ->
                                values.getDecimal(row, precision, scale).toUnscaledLong(),
                        code -> Decimal.createUnsafe(code, precision, scale))
                : new Dictionary(
                        (values, row) -> UTF8String.fromBytes(values.getDecimal(row, precision, scale)
                                .toJavaBigDecimal()
                                .unscaledValue()
                                .toByteArray()),
                        bytes -> Decimal.apply(
                                new BigDecimal(new BigInteger(bytes.getBytes()), scale), precision, scale));
    }

    long encode(ColumnVector values, int row);

    /** Frees what only encoding needs. */
    default void finish() {}

    Object decode(long code);

    Search search(ValueSet values);

    /** The memory that it holds. */
    default long bytes() {
        return 0;
    }

    /** The most bytes that one value takes in a Spark row. */
    default int widestValue() {
        return Long.BYTES;
    }

    /** For values that fit in a long. Those that can be looked up are their own codes. */
    record Direct(Encoder encoder, LongFunction<Object> decoder) implements Coding {
        @Override
        public long encode(ColumnVector values, int row) {
            return encoder.encode(values, row);
        }

        @Override
        public Object decode(long code) {
            return decoder.apply(code);
        }

        @Override
        public Search search(ValueSet values) {
            return new Search(values.numberTest(), values::overlaps);
        }
    }
}
