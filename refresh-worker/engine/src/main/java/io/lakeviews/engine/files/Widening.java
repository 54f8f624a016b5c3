package io.lakeviews.engine.files;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** The narrowest type that holds the values of two others without loss. */
final class Widening {
    private Widening() {}

    static Optional<DataType> common(DataType one, DataType other) {
        if (one instanceof NullType || other instanceof NullType) {
            return Optional.of(one instanceof NullType ? other : one);
        }
        if (one instanceof NumericType && other instanceof NumericType) {
            return number(one, other);
        }
        return Stream.of(one, other)
                .filter(type -> type instanceof TimestampType || type instanceof TimestampNTZType)
                .filter(time -> one instanceof DateType || other instanceof DateType)
                .findAny();
    }

    private static Optional<DataType> number(DataType one, DataType other) {
        if (one instanceof IntegralType && other instanceof IntegralType) {
            return Optional.of(one.defaultSize() > other.defaultSize() ? one : other);
        }
        if (Stream.of(one, other).anyMatch(type -> type instanceof DoubleType || type instanceof FloatType)) {
            return Stream.of(one, other).anyMatch(type -> type instanceof LongType || type instanceof DecimalType)
                    ? Optional.empty()
                    : Optional.of(DataTypes.DoubleType);
        }
        DecimalType first = one instanceof DecimalType decimal ? decimal : DecimalType$.MODULE$.forType(one);
        DecimalType second = other instanceof DecimalType decimal ? decimal : DecimalType$.MODULE$.forType(other);
        int scale = Math.max(first.scale(), second.scale());
        int precision = scale + Math.max(first.precision() - first.scale(), second.precision() - second.scale());
        return precision > DecimalType.MAX_PRECISION()
                ? Optional.empty()
                : Optional.of(new DecimalType(precision, scale));
    }
}
