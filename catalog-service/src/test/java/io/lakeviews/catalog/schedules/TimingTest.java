package io.lakeviews.catalog.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.json.Json;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'type': 'Cron', 'interval': 45, 'startDateTime': '2026-03-28T00:00:00'                                         | 2026-03-28T12:45:00Z
            'type': 'Daily', 'times': ['02:30'], 'localTimeZoneId': 'Romance Standard Time'                                | 2026-03-29T01:30:00Z
            'type': 'Daily', 'times': ['23:00', '09:00'], 'localTimeZoneId': 'America/New_York'                            | 2026-03-28T13:00:00Z
            'type': 'Weekly', 'times': ['06:00'], 'weekdays': ['Tuesday', 'Monday']                                        | 2026-03-30T06:00:00Z
            'type': 'Monthly', 'times': ['06:00'], 'recurrence': 1, 'occurrence': {'dayOfMonth': 31}, 'startDateTime': '2026-04-01T00:00:00' | 2026-05-31T06:00:00Z
            'type': 'Monthly', 'times': ['06:00'], 'recurrence': 2, 'occurrence': {'weekIndex': 'Second', 'weekday': 'Friday'} | 2026-05-08T06:00:00Z
            'type': 'Cron', 'interval': 600, 'startDateTime': '2026-03-28T15:00:00Z', 'localTimeZoneId': 'Asia/Tokyo'      | 2026-03-28T15:00:00Z
            'type': 'Cron', 'interval': 600, 'startDateTime': '2026-03-28T15:00:00.000+02:00'                              | 2026-03-28T13:00:00Z
            'type': 'Daily', 'times': ['06:00'], 'endDateTime': '2026-03-28T22:00:00Z', 'localTimeZoneId': 'Asia/Tokyo'    | 2026-03-28T21:00:00Z
            'type': 'Expression', 'expression': '*/20 9-17 * * 1-5'                                                        | 2026-03-30T09:00:00Z
            'type': 'Daily', 'times': ['06:00'], 'endDateTime': '2026-03-29T00:00:00'                                      |
            """)
    void findsTheNextTime(String fields, Instant expected) {
        Instant now = Instant.parse("2026-03-28T12:00:00Z");
        assertThat(Json.read("{" + fields.replace('\'', '"') + "}", Timing.class)
                        .next(now, now))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
