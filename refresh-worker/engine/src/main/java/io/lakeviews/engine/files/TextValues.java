package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.engine.spark.Expressions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads numbers, dates and Booleans out of text. Nothing ambiguous is taken for one: 03/04/2026 and 1.234,50 are text. */
final class TextValues {
    private static final int DOUBLE_DIGITS = 17;
    private static final int ISO_DATE_LENGTH = 10;
    private static final DateTimeFormatter ISO_TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .optionalStart()
            .appendPattern("[XXX][XX][X]")
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Pattern AMBIGUOUS =
            Pattern.compile("[-+(\\p{Sc}\u2212 ]{0,3}\\p{Nd}[\\p{Nd}\\h.,/:'-]{0,40}[)%\\p{Sc}]?");
    /** Dates that can be read in only one way. */
    private static final Pattern OTHER_DATE =
            Pattern.compile("\\d{4}/\\d\\d/\\d\\d|\\d\\d?[ -]\\p{Alpha}{3}[ -]\\d{4}");

    private static final DateTimeFormatter OTHER_DATES = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[uuuu/MM/dd][d MMM uuuu][d-MMM-uuuu]")
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Optional<DateTimeFormatter> dates;
    private final Optional<DateTimeFormatter> times;
    private final @Nullable String nullValue;
    private final ZoneId zone;

    TextValues(FileOptions options, ZoneId zone) {
        this.dates = options.pattern("dateFormat");
        this.times = options.pattern("timestampFormat");
        this.nullValue = options.text("nullValue").orElse(null);
        this.zone = zone;
    }

    boolean isNull(String text) {
        return text.isEmpty() || text.equals(nullValue);
    }

    /** {@code text} is stripped and not empty. */
    Spelling spelling(String text) {
        if (dates.isPresent() && date(text) != null) {
            return Spelling.DATE;
        }
        if (times.isPresent() && time(text) != null) {
            return Spelling.TIMESTAMP;
        }
        Spelling number = number(text);
        if (number != Spelling.TEXT) {
            return number;
        }
        return bool(text) != null
                ? Spelling.BOOLEAN
                : date(text) != null
                        ? Spelling.DATE
                        : time(text) != null
                                ? Spelling.TIMESTAMP
                                : AMBIGUOUS.matcher(text).matches() ? Spelling.AMBIGUOUS : Spelling.TEXT;
    }

    /** Catalyst's value, or null if the text does not fit the type. Only a pinned column takes a code as a number. */
    @Nullable
    Object read(String written, DataType type, boolean pinned) {
        if (type instanceof StringType) {
            return UTF8String.fromString(written);
        }
        String text = written.strip();
        if (type instanceof NumericType numeric) {
            Spelling spelling = number(text);
            return spelling.isNumber() || (pinned && spelling == Spelling.CODE) ? number(text, numeric) : null;
        }
        if (type instanceof DateType) {
            LocalDate date = date(text);
            return date == null ? null : (Object) (int) date.toEpochDay();
        }
        if (type instanceof TimestampType) {
            Instant time = time(text);
            LocalDate date = time == null ? date(text) : null;
            return time != null
                    ? (Object) DateTimeUtils.instantToMicros(time)
                    : date == null
                            ? null
                            : (Object) DateTimeUtils.instantToMicros(
                                    date.atStartOfDay(zone).toInstant());
        }
        return type instanceof BooleanType
                ? bool(text)
                : new Cast(Expressions.literal(text), type, Option.apply(zone.getId()), EvalMode.TRY())
                        .eval(InternalRow.empty());
    }

    private static @Nullable Object number(String text, NumericType type) {
        try {
            if (type instanceof DecimalType decimal) {
                BigDecimal exact = new BigDecimal(text);
                // An exponent could ask for a billion digits.
                return Math.abs(exact.scale()) > DecimalType.MAX_PRECISION() * 2
                        ? null
                        : fitted(exact.setScale(decimal.scale(), RoundingMode.UNNECESSARY), decimal);
            }
            if (type instanceof IntegralType) {
                return switch (type.defaultSize()) {
                    case Byte.BYTES -> (Object) Byte.parseByte(text);
                    case Short.BYTES -> (Object) Short.parseShort(text);
                    case Integer.BYTES -> (Object) Integer.parseInt(text);
                    default -> (Object) Long.parseLong(text);
                };
            }
            return type instanceof FloatType ? (Object) Float.parseFloat(text) : (Object) Double.parseDouble(text);
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    private static @Nullable Decimal fitted(BigDecimal value, DecimalType type) {
        return value.precision() > type.precision() ? null : Decimal.apply(value, type.precision(), type.scale());
    }

    private static Spelling number(String text) {
        int length = text.length();
        int start = length > 0 && (text.charAt(0) == '-' || text.charAt(0) == '+') ? 1 : 0;
        int point = digits(text, start);
        int end = point < length && text.charAt(point) == '.' ? digits(text, point + 1) : point;
        int fraction = Math.max(0, end - point - 1);
        if (point - start + fraction == 0) {
            return NOT_FINITE.contains(text) ? Spelling.DOUBLE : Spelling.TEXT;
        }
        boolean exponent = end < length - 1 && (text.charAt(end) == 'e' || text.charAt(end) == 'E');
        if (exponent) {
            // 12E345 is a code: a number has a point, or a sign in its exponent.
            boolean signed = text.charAt(end + 1) == '-' || text.charAt(end + 1) == '+';
            int first = end + (signed ? 2 : 1);
            return first < length
                            && length - first <= 3
                            && digits(text, first) == length
                            && (signed || end > point)
                            && Double.isFinite(Double.parseDouble(text))
                    ? Spelling.DOUBLE
                    : Spelling.TEXT;
        }
        if (end < length) {
            return Spelling.TEXT;
        }
        if ((point - start > 1 && text.charAt(start) == '0') || (text.charAt(0) == '+' && end == point)) {
            return Spelling.CODE;
        }
        if (end > point) {
            return point - start + fraction <= DOUBLE_DIGITS
                            || new BigDecimal(text).stripTrailingZeros().precision() <= DOUBLE_DIGITS
                    ? Spelling.DOUBLE
                    : Spelling.PRECISE;
        }
        if (point - start < 10) {
            return Spelling.INT;
        }
        Long value = com.google.common.primitives.Longs.tryParse(text);
        return value == null
                ? Spelling.CODE
                : value == value.intValue()
                        ? Spelling.INT
                        : value >= -(1L << 53) && value <= 1L << 53 ? Spelling.LONG : Spelling.BIG_LONG;
    }

    private static int digits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static @Nullable Boolean bool(String text) {
        return text.equalsIgnoreCase("true") ? Boolean.TRUE : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
    }

    private @Nullable LocalDate date(String text) {
        try {
            if (dates.isPresent()) {
                return LocalDate.parse(text, dates.get());
            }
            return text.length() == ISO_DATE_LENGTH && startsWithIsoDate(text)
                    ? LocalDate.of(
                            Integer.parseInt(text, 0, 4, 10),
                            Integer.parseInt(text, 5, 7, 10),
                            Integer.parseInt(text, 8, 10, 10))
                    : OTHER_DATE.matcher(text).matches() ? LocalDate.parse(text, OTHER_DATES) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private @Nullable Instant time(String text) {
        if (times.isEmpty() && (text.length() <= ISO_DATE_LENGTH || !startsWithIsoDate(text))) {
            return null;
        }
        try {
            TemporalAccessor time =
                    times.isPresent() ? times.get().parse(text) : ISO_TIME.parse(text.replace(' ', 'T'));
            return LocalDateTime.from(time)
                    .atZone(requireNonNullElse(time.query(TemporalQueries.zone()), zone))
                    .toInstant();
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static boolean startsWithIsoDate(String text) {
        return digits(text, 0) == 4
                && text.charAt(4) == '-'
                && digits(text, 5) == 7
                && text.charAt(7) == '-'
                && digits(text, 8) == ISO_DATE_LENGTH;
    }
}
