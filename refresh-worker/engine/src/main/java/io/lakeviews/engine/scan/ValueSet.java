package io.lakeviews.engine.scan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import io.lakeviews.engine.delta.FileStats;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The values that a column must have for a row to matter. It may admit more, never fewer. */
public final class ValueSet implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int FILTER_BITS = 20;

    /**
     * Writers cut a long maximum short, perhaps in the middle of a character, and add one that they take for the
     * greatest. So only what comes before these is known of it.
     */
    private static final CharMatcher CUT = CharMatcher.anyOf("?\u007F\uFFFD")
            .or(CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE));

    /** Sorted. Dates and times count as numbers. */
    private final long[] numbers;
    /** Sorted. */
    private final UTF8String[] texts;

    private final boolean hasNull;
    private transient long @Nullable [] filter;

    private ValueSet(long[] numbers, UTF8String[] texts, boolean hasNull) {
        this.numbers = numbers;
        this.texts = texts;
        this.hasNull = hasNull;
    }

    public static boolean supports(DataType type) {
        return isNumber(type) || type.equals(DataTypes.StringType);
    }

    /** The values are Catalyst's own, of a supported type. */
    public static ValueSet of(List<@Nullable Object> values) {
        long[] numbers = values.stream()
                .filter(Number.class::isInstance)
                .mapToLong(value -> ((Number) requireNonNull(value)).longValue())
                .sorted()
                .toArray();
        int distinct = 0;
        for (int i = 0; i < numbers.length; i++) {
            if (i == 0 || numbers[i] != numbers[distinct - 1]) {
                numbers[distinct++] = numbers[i];
            }
        }
        UTF8String[] texts = values.stream()
                .filter(UTF8String.class::isInstance)
                .map(UTF8String.class::cast)
                .distinct()
                .map(UTF8String::copy)
                .sorted(UTF8String::binaryCompare)
                .toArray(UTF8String[]::new);
        return new ValueSet(
                Arrays.copyOf(numbers, distinct), texts, values.stream().anyMatch(Objects::isNull));
    }

    public ValueSet withoutNull() {
        return new ValueSet(numbers, texts, false);
    }

    public boolean hasNull() {
        return hasNull;
    }

    public int size() {
        return numbers.length + texts.length;
    }

    public boolean contains(@Nullable Object value) {
        if (value == null) {
            return hasNull;
        }
        return value instanceof UTF8String text
                ? Arrays.binarySearch(texts, text, UTF8String::binaryCompare) >= 0
                : Arrays.binarySearch(numbers, ((Number) value).longValue()) >= 0;
    }

    /** Clears {@code keep} for the rows whose value is not in the set. */
    void retain(ColumnVector column, int rows, boolean[] keep) {
        Predicate<UTF8String> worded = textTest();
        LongPredicate numbered = numberTest();
        Coding.Encoder number = numberReader(column.dataType());
        IntPredicate wanted = isNumber(column.dataType())
                ? row -> numbered.test(number.encode(column, row))
                : row -> worded.test(column.getUTF8String(row));
        for (int row = 0; row < rows; row++) {
            keep[row] = keep[row] && (column.isNullAt(row) ? hasNull : wanted.test(row));
        }
    }

    /** Far quicker than {@link #contains} when most numbers are not in the set. */
    LongPredicate numberTest() {
        long[] bits = filter();
        return value -> passes(bits, value) && Arrays.binarySearch(numbers, value) >= 0;
    }

    Predicate<UTF8String> textTest() {
        long[] bits = filter();
        return text -> passes(bits, text.hashCode()) && contains(text);
    }

    boolean overlaps(long least, long greatest) {
        int first = position(Arrays.binarySearch(numbers, least));
        return first < numbers.length && numbers[first] <= greatest;
    }

    /** False only if the file's statistics rule every value out. */
    boolean mayBeIn(FileStats stats, StructField column) {
        if (hasNull && stats.mayHoldNull(column.name())) {
            return true;
        }
        JsonNode min = stats.min(column.name());
        JsonNode max = stats.max(column.name());
        if (size() == 0 || !min.isValueNode() || !max.isValueNode() || min.isNull() || max.isNull()) {
            return size() > 0;
        }
        if (!isNumber(column.dataType())) {
            int first = position(
                    Arrays.binarySearch(texts, UTF8String.fromString(min.asText()), UTF8String::binaryCompare));
            return first < texts.length
                    && (texts[first].binaryCompare(UTF8String.fromString(max.asText())) <= 0
                            || texts[first].startsWith(UTF8String.fromString(CUT.trimTrailingFrom(max.asText()))));
        }
        try {
            // Times are recorded to the millisecond, and some writers leave the seconds out of a zone's offset.
            long offset = column.dataType() instanceof TimestampType
                            && !(min.asText().endsWith("Z") && max.asText().endsWith("Z"))
                    ? TimeUnit.MINUTES.toMicros(1)
                    : 0;
            long slack = isTime(column.dataType()) ? 1000 + offset : 0;
            return overlaps(
                    LongMath.saturatedSubtract(bound(min, column.dataType()), offset),
                    LongMath.saturatedAdd(bound(max, column.dataType()), slack));
        } catch (DateTimeException | NumberFormatException e) {
            return true;
        }
    }

    /** The range of the values, for Parquet to skip row groups and pages by. */
    Optional<Expression> range(Attribute column) {
        DataType type = column.dataType();
        if (hasNull || size() == 0) {
            return Optional.empty();
        }
        Object least = isNumber(type) ? boxed(numbers[0], type) : texts[0];
        Object greatest = isNumber(type) ? boxed(numbers[numbers.length - 1], type) : texts[texts.length - 1];
        return Optional.of(new And(
                new GreaterThanOrEqual(column, new Literal(least, type)),
                new LessThanOrEqual(column, new Literal(greatest, type))));
    }

    private long[] filter() {
        if (filter == null) {
            long[] bits = new long[1 << (FILTER_BITS - 6)];
            LongStream.concat(Arrays.stream(numbers), Arrays.stream(texts).mapToLong(UTF8String::hashCode))
                    .mapToInt(ValueSet::slot)
                    .forEach(slot -> bits[slot >>> 6] |= 1L << slot);
            filter = bits;
        }
        return filter;
    }

    private static boolean passes(long[] filter, long value) {
        int slot = slot(value);
        return (filter[slot >>> 6] & (1L << slot)) != 0;
    }

    private static int slot(long value) {
        return (int) ((value * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - FILTER_BITS));
    }

    private static int position(int found) {
        return found >= 0 ? found : -found - 1;
    }

    static Coding.Encoder numberReader(DataType type) {
        return switch (type.defaultSize()) {
            case Byte.BYTES -> ColumnVector::getByte;
            case Short.BYTES -> ColumnVector::getShort;
            case Integer.BYTES -> ColumnVector::getInt;
            default -> ColumnVector::getLong;
        };
    }

    /** The set may come from a wider column, so the value is clamped. */
    static Object boxed(long value, DataType type) {
        return switch (type.defaultSize()) {
            case Byte.BYTES -> (Object) com.google.common.primitives.SignedBytes.saturatedCast(value);
            case Short.BYTES -> (Object) com.google.common.primitives.Shorts.saturatedCast(value);
            case Integer.BYTES -> (Object) com.google.common.primitives.Ints.saturatedCast(value);
            default -> (Object) value;
        };
    }

    private static long bound(JsonNode value, DataType type) {
        if (type instanceof DateType) {
            return LocalDate.parse(value.asText()).toEpochDay();
        }
        if (type instanceof TimestampType) {
            return DateTimeUtils.instantToMicros(
                    OffsetDateTime.parse(value.asText()).toInstant());
        }
        return type instanceof TimestampNTZType
                ? DateTimeUtils.localDateTimeToMicros(LocalDateTime.parse(value.asText()))
                : Long.parseLong(value.asText());
    }

    private static boolean isTime(DataType type) {
        return type instanceof TimestampType || type instanceof TimestampNTZType;
    }

    static boolean isNumber(DataType type) {
        return type instanceof IntegralType || type instanceof DateType || isTime(type);
    }
}
