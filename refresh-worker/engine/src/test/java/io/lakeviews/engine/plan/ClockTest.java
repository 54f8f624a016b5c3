package io.lakeviews.engine.plan;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.TestLake;
import io.lakeviews.lake.Disk;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Views whose rows change while their sources stand still. The lake's clock starts at noon on 10 March 2026. */
class ClockTest {
    private static final TestLake SHARED = new TestLake()
            .execute(
                    "CREATE TABLE t AS SELECT id, TIMESTAMP '2026-03-10 12:00:00' - INTERVAL 10 SECONDS * id AS ts FROM range(0, 6, 1, 1)");

    private final TestLake lake = new TestLake();
    private final String table = SHARED.context.resolve("t").toString();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT id FROM T WHERE ts > current_timestamp() - INTERVAL 60 SECONDS                  | at once
            SELECT id, ts < now() AS past FROM T                                                   | at once
            SELECT id FROM (SELECT *, now() AS n FROM T) WHERE ts > n                              | at once
            SELECT id FROM T WHERE ts > (SELECT now())                                             | at once
            SELECT id FROM T WHERE ts > 'now'                                                      | at once
            SELECT id FROM T WHERE ts > to_date(now() - INTERVAL 5 HOURS)                          | at once
            SELECT id, date_format(now(), 'yyyy-MM-dd HH') AS hour FROM T                          | at once
            SELECT id FROM T WHERE ts > date_sub(to_date(now()), 30)                               | midnight
            SELECT id FROM T WHERE ts > date_trunc('month', now() - INTERVAL 1 MONTH)              | midnight
            SELECT id FROM T WHERE ts > to_date(localtimestamp() - INTERVAL 7 DAYS)                | midnight
            SELECT datediff(now(), ts) AS age, year(now()) AS y, date_format(now(), 'yyyyMMdd') AS d FROM T | midnight
            SELECT id FROM T WHERE ts > DATE 'yesterday'                                           | midnight
            SELECT id, now() AS at FROM T WHERE ts > CAST('today' AS DATE)                         | midnight
            SELECT id, current_timestamp() AS at, from_utc_timestamp(now(), 'Asia/Tokyo') AS there FROM T | never
            SELECT * FROM (SELECT id, now() AS at FROM T) UNION ALL SELECT 9, now()                | never
            SELECT id, rand() AS r FROM T WHERE ts > DATE '2026-01-01'                             | never
            """)
    void saysWhenItsRowsMayNextChange(String query, String when) {
        var view = lake.view("v", query.replace("FROM T", "FROM " + table));

        assertThat(view.refresh(FIRST_BUILD).expires())
                .isEqualTo(
                        switch (when) {
                            case "at once" -> lake.clock;
                            case "midnight" -> Instant.parse("2026-03-11T00:00:00Z");
                            default -> null;
                        });
        assertThat(view.verify()).isNotEqualTo(Verification.Verdict.DIFFERENT);
    }

    @Test
    void aRowLeavesWithNoCommitAndOnlyThatChangeIsWritten() {
        var view = lake.view("v", "SELECT id, now() AS seen FROM " + table + " WHERE ts > now() - INTERVAL 60 SECONDS")
                .with("mlv.stamp_columns", "seen")
                .build();
        var child = lake.view("child", "SELECT count(*) AS n FROM v").build();

        assertThat(tick(view, 1).counts().rowsRemoved()).isZero();
        child.refreshAndCompare(Reason.NO_DATA_CHANGE);
        RefreshOutcome later = tick(view, 10);

        assertThat(later.reason()).isEqualTo(Reason.READS_TIME);
        assertThat(later.expires()).isEqualTo(lake.clock);
        assertThat(List.of(later.counts().rowsAdded(), later.counts().rowsRemoved()))
                .containsExactly(0L, 1L);
        assertThat(view.rows("max(id), count(*), max(seen)")).containsExactly("4,5,2026-03-10 12:00:00");
        assertThat(Disk.children(lake.path("v")))
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(1);
        child.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void aDroppedRowEntersWhenItsTimeHasCome() {
        lake.clock = lake.clock.minusSeconds(5);
        var view = lake.view("v", "SELECT * FROM " + table)
                .check("past", "ts <= now()", Constraint.Action.DROP)
                .build();
        assertThat(view.rows("id")).hasSize(5);

        assertThat(tick(view, 5).reason()).isEqualTo(Reason.READS_TIME);

        assertThat(view.rows("id")).hasSize(6);
        assertThat(lake.rows("SELECT * FROM `v$quarantine`")).isEmpty();
    }

    @Test
    void theDateOfTheTimeIsIncrementalWithinADayOfTheViewsZone() {
        lake.execute("CREATE TABLE days AS SELECT DATE '2026-02-08' AS day");
        var view = lake.view("v", "SELECT * FROM days WHERE day >= date_sub(to_date(now()), 30)")
                .with("mlv.spark.sql.session.timeZone", "Asia/Tokyo")
                .build();
        lake.execute("INSERT INTO days VALUES (DATE '2026-02-09')");

        assertThat(view.refresh(SOURCE_CHANGED).expires()).isEqualTo("2026-03-10T15:00:00Z");
        assertThat(view.rows("day")).hasSize(2);
        assertThat(tick(view, 3 * 3600).reason()).isEqualTo(Reason.DATE_CHANGED);
        assertThat(view.rows("day")).containsExactly("2026-02-09");
    }

    @Test
    void aDateThatIsAStampForcesNoRefresh() {
        var view =
                lake.view("v", "SELECT id, current_date() AS day FROM " + table).with("mlv.stamp_columns", "day");

        assertThat(view.refresh(FIRST_BUILD).expires()).isNull();
        assertThat(tick(view, 86_400).reason()).isEqualTo(Reason.UP_TO_DATE);
        assertThat(view.rows("DISTINCT day")).containsExactly("2026-03-10");
    }

    private RefreshOutcome tick(TestLake.View view, long seconds) {
        lake.clock = lake.clock.plusSeconds(seconds);
        view.cause = RefreshCommand.Cause.CHANGE;
        RefreshResult result = view.attempt(RefreshCommand.Action.REFRESH);
        assertThat(result.failure()).isNull();
        return result.outcome();
    }
}
