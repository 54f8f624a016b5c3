package io.lakeviews.catalog.schedules;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.Strings;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a schedule fires, in the shape of Fabric's schedule configuration.
 *
 * @param type {@code Cron} or {@code Interval} (every so many minutes), {@code Daily}, {@code Weekly}, {@code Monthly},
 *     or {@code Expression} (a Unix cron expression)
 * @param startDateTime in the schedule's zone, unless it ends in {@code Z} or an offset; so is {@code endDateTime}
 * @param localTimeZoneId a Windows or IANA id
 */
public record Timing(
        @Nullable String type,
        @Nullable String startDateTime,
        @Nullable String endDateTime,
        @Nullable String localTimeZoneId,
        @Nullable Integer interval,
        @Nullable List<String> times,
        @Nullable List<String> weekdays,
        @Nullable Integer recurrence,
        @Nullable Occurrence occurrence,
        @Nullable String expression) {
    private static final List<String> WEEKS = List.of("first", "second", "third", "fourth", "fifth");
    private static final int MAX_SKIPPED = 2000;

    /** A form sends an empty text for a time that is left out. */
    public Timing {
        startDateTime = Strings.emptyToNull(startDateTime);
        endDateTime = Strings.emptyToNull(endDateTime);
    }

    /** A day of the month, or the n-th such weekday in it. */
    public record Occurrence(
            @Nullable String occurrenceType,
            @Nullable Integer dayOfMonth,
            @Nullable String weekIndex,
            @Nullable String weekday) {}

    /** The first time after {@code after}. Without a start, intervals and months count from {@code created}. */
    Optional<Instant> next(Instant after, Instant created) {
        try {
            ZoneId zone = zone();
            ZonedDateTime start = startDateTime == null ? created.atZone(zone) : moment(startDateTime, zone);
            ZonedDateTime end = endDateTime == null ? null : moment(endDateTime, zone);
            if (end != null && startDateTime != null && !end.isAfter(start)) {
                throw new IllegalArgumentException("endDateTime must follow startDateTime");
            }
            ZonedDateTime from = after.isBefore(start.toInstant()) ? start.minusSeconds(1) : after.atZone(zone);
            return next(from, start)
                    .filter(time -> end == null || !time.isAfter(end))
                    .map(ZonedDateTime::toInstant);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    "The schedule's configuration is not valid: " + e.getMessage() + ".",
                    e);
        }
    }

    private Optional<ZonedDateTime> next(ZonedDateTime from, ZonedDateTime start) {
        return switch (needed(type, "type").toLowerCase(Locale.ROOT)) {
            case "cron", "interval" -> {
                long minutes = positive(needed(interval, "interval"), "interval");
                yield Optional.of(
                        from.isBefore(start)
                                ? start
                                : start.plusMinutes(
                                        (Duration.between(start, from).toMinutes() / minutes + 1) * minutes));
            }
            case "expression" ->
                times(CronType.UNIX, needed(expression, "expression"), from).findFirst();
            case "daily" -> onDays("* * ?", from, time -> true);
            case "weekly" ->
                onDays(
                        "? * "
                                + needed(weekdays, "weekdays").stream()
                                        .map(Timing::weekday)
                                        .collect(joining(",")),
                        from,
                        time -> true);
            case "monthly" -> {
                int months = positive(requireNonNullElse(recurrence, 1), "recurrence");
                yield onDays(
                        monthDay(needed(occurrence, "occurrence")),
                        from,
                        time -> ChronoUnit.MONTHS.between(YearMonth.from(start), YearMonth.from(time)) % months == 0);
            }
            default ->
                throw new IllegalArgumentException(
                        "type is Interval, Daily, Weekly, Monthly or Expression, not " + type);
        };
    }

    private Optional<ZonedDateTime> onDays(String days, ZonedDateTime from, Predicate<ZonedDateTime> wanted) {
        // Days come from the cron library, in a zone with no gaps. java.time then moves a time that the clocks skip.
        ZonedDateTime dayBefore =
                from.toLocalDate().atStartOfDay(ZoneOffset.UTC).minusSeconds(1);
        List<LocalTime> clock =
                needed(times, "times").stream().map(LocalTime::parse).sorted().toList();
        positive(clock.size(), "the number of times");
        return times(CronType.QUARTZ, "0 0 0 " + days, dayBefore)
                .flatMap(day -> clock.stream()
                        .map(time -> day.toLocalDate().atTime(time).atZone(from.getZone())))
                .filter(time -> time.isAfter(from) && wanted.test(time))
                .findFirst();
    }

    private static Stream<ZonedDateTime> times(CronType dialect, String cron, ZonedDateTime from) {
        ExecutionTime times =
                ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect)).parse(cron));
        return Stream.iterate(
                        times.nextExecution(from), Optional::isPresent, time -> time.flatMap(times::nextExecution))
                .limit(MAX_SKIPPED)
                .flatMap(Optional::stream);
    }

    private static String monthDay(Occurrence day) {
        return day.dayOfMonth() != null
                ? day.dayOfMonth() + " * ?"
                : "? * " + weekday(needed(day.weekday(), "weekday")) + "#"
                        + positive(
                                WEEKS.indexOf(needed(day.weekIndex(), "weekIndex")
                                                .toLowerCase(Locale.ROOT))
                                        + 1,
                                "weekIndex");
    }

    private static String weekday(String name) {
        return DayOfWeek.valueOf(name.toUpperCase(Locale.ROOT)).name().substring(0, 3);
    }

    private static ZonedDateTime moment(String text, ZoneId zone) {
        TemporalAccessor parsed =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text.strip(), ZonedDateTime::from, LocalDateTime::from);
        return parsed instanceof ZonedDateTime fixed
                ? fixed.withZoneSameInstant(zone)
                : LocalDateTime.from(parsed).atZone(zone);
    }

    private ZoneId zone() {
        String id = requireNonNullElse(localTimeZoneId, "UTC");
        return ZoneId.of(requireNonNullElse(com.ibm.icu.util.TimeZone.getIDForWindowsID(id, null), id));
    }

    private static int positive(int value, String name) {
        com.google.common.base.Preconditions.checkArgument(value > 0, "%s is out of range", name);
        return value;
    }

    private static <T> T needed(@Nullable T value, String name) {
        if (value == null) {
            throw new IllegalArgumentException(name + " is missing");
        }
        return value;
    }
}
