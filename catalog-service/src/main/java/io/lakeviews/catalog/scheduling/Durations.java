package io.lakeviews.catalog.scheduling;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as SQL users write them, such as {@code 5 minutes}. */
public final class Durations {
    private static final Pattern WRITTEN =
            Pattern.compile("(?i)\\s*(\\d{1,6})\\s*(millisecond|second|minute|hour|day)s?\\s*");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher parts = WRITTEN.matcher(text);
        return parts.matches()
                ? Optional.of(Duration.of(
                        Long.parseLong(parts.group(1)),
                        ChronoUnit.valueOf(
                                parts.group(2).toUpperCase(Locale.ROOT).replace("MILLISECOND", "MILLI") + "S")))
                : Optional.empty();
    }
}
