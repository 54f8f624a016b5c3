package io.lakeviews.engine.plan;

import static java.util.Objects.requireNonNull;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Trees;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.DatetimeSub;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ParseToTimestamp;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Brings the many ways of reading the clock to the few that {@link BoundClock} knows. */
final class ClockSpellings {
    private static final Map<String, Integer> DAYS_AHEAD = Map.of("now", 0, "today", 0, "yesterday", -1, "tomorrow", 1);
    private static final String WORD = "\\s*(now|today|yesterday|tomorrow)\\b";
    private static final Pattern TEXT = Pattern.compile("(?i)" + WORD + ".*");
    private static final Pattern TYPED_LITERAL = Pattern.compile("(?i)\\w+\\s*['\"]" + WORD + ".*");
    private static final Pattern DAY_OR_LONGER = Pattern.compile("(?i)day|dd|week|month|mon|mm|quarter|year|yyyy|yy");
    private static final Pattern DATE_PATTERN = Pattern.compile("[GyDMLdQqEF\\P{Alpha}]*");

    private ClockSpellings() {}

    /** The parser has turned {@code DATE 'today'} into a fixed day. This makes it the cast that it stands for. */
    static Expression unfrozen(Expression parsed, String sql) {
        Origin at = parsed.origin();
        if (!(parsed instanceof Literal)
                || !isDatetime(parsed.dataType())
                || at.startIndex().isEmpty()) {
            return parsed;
        }
        // Spark counts code points.
        Matcher literal = TYPED_LITERAL.matcher(sql.substring(
                sql.offsetByCodePoints(0, (int) at.startIndex().get()),
                sql.offsetByCodePoints(0, (int) at.stopIndex().get() + 1)));
        return literal.matches() ? cast(Expressions.literal(literal.group(1)), parsed.dataType()) : parsed;
    }

    /** {@code CAST('today' AS DATE)} and the like become clock functions. */
    static LogicalPlan wordsAsFunctions(LogicalPlan analysed) {
        return Trees.rewrite(analysed, node -> Trees.rewriteExpressions(node, ClockSpellings::asFunction));
    }

    /** Also, where only the date of the time matters, as in {@code to_date(now())}, the time becomes midnight. */
    static LogicalPlan simplest(LogicalPlan analysed) {
        return Trees.rewrite(
                wordsAsFunctions(analysed),
                node -> Trees.rewriteExpressions(
                        node, part -> keepsOnlyDate(part) ? part.mapChildren(ClockSpellings::atMidnight) : part));
    }

    private static Expression asFunction(Expression part) {
        boolean casts = part instanceof Cast || part instanceof ParseToDate || part instanceof ParseToTimestamp;
        if (!casts || part.children().size() != 1 || !isDatetime(part.dataType())) {
            return part;
        }
        Matcher text = TEXT.matcher(text(part.children().head()));
        if (!text.matches()) {
            return part;
        }
        String word = text.group(1).toLowerCase(Locale.ROOT);
        return cast(
                word.equals("now")
                        ? new CurrentTimestamp()
                        : new DateAdd(
                                new CurrentDate(zone()), Expressions.literal(requireNonNull(DAYS_AHEAD.get(word)))),
                part.dataType());
    }

    private static boolean keepsOnlyDate(Expression part) {
        return ((part instanceof Cast || part instanceof ParseToDate) && part.dataType() instanceof DateType)
                || (part instanceof TruncTimestamp truncation
                        && DAY_OR_LONGER.matcher(text(truncation.format())).matches())
                || (part instanceof DateFormatClass format
                        && format.right() instanceof Literal
                        && DATE_PATTERN.matcher(text(format.right())).matches());
    }

    private static Expression atMidnight(Expression time) {
        if (time instanceof CurrentTimestampLike || time instanceof LocalTimestamp) {
            return cast(new CurrentDate(zone()), time.dataType());
        }
        boolean movesByWholeDays = time instanceof DatetimeSub
                || time instanceof TimestampAddYMInterval
                || (time instanceof Cast && isDatetime(time.dataType()))
                || (time instanceof TimestampAdd add
                        && DAY_OR_LONGER.matcher(add.unit()).matches())
                || (time instanceof TimestampAddInterval add
                        && add.interval().dataType() instanceof DayTimeIntervalType interval
                        && interval.endField() == DayTimeIntervalType.DAY());
        return movesByWholeDays ? time.mapChildren(ClockSpellings::atMidnight) : time;
    }

    /** Empty for anything but a text that is written out. */
    private static String text(Expression value) {
        return value instanceof Literal literal && literal.value() instanceof UTF8String text ? text.toString() : "";
    }

    private static boolean isDatetime(DataType type) {
        return type instanceof DateType || type instanceof TimestampType || type instanceof TimestampNTZType;
    }

    private static Expression cast(Expression value, DataType type) {
        return new Cast(value, type, zone(), EvalMode.ANSI());
    }

    private static Option<String> zone() {
        return Option.apply(SQLConf.get().sessionLocalTimeZone());
    }
}
