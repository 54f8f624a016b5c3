package io.lakeviews.engine.incremental;

import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.contracts.refresh.Reason.UP_TO_DATE;
import static io.lakeviews.engine.TestLake.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.RefreshHint;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.LogEntry;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases in which an incremental refresh is easily wrong. */
class TrapsTest {
    private final TestLake lake = new TestLake();

    @Test
    void deletingOneOfThreeEqualRowsLeavesTwo() {
        lake.execute("CREATE TABLE t AS SELECT id, 'same' AS v FROM range(3)");
        var view = lake.view("v", "SELECT v FROM t").build();
        lake.execute("DELETE FROM t WHERE id = 1");
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("*")).containsExactly("same", "same");
    }

    @Test
    void aTopRowPerKeyInsideASubqueryIsIncremental() {
        lake.execute("CREATE TABLE s AS SELECT id % 3 AS k, id % 2 AS g, id AS n FROM range(12)");
        var view = lake.view("v", """
                SELECT k, n, (
                    SELECT count(*) FROM (
                        SELECT *, rank() OVER (PARTITION BY k, g ORDER BY peers DESC, n) AS r
                        FROM (SELECT *, (SELECT count(*) FROM s c WHERE c.k = b.k) AS peers FROM s b)) ranked
                    WHERE r = 1 AND ranked.k = a.k) AS tops
                FROM s a""").build();
        lake.execute("INSERT INTO s VALUES (1, 7, 20), (5, 0, 21)", "DELETE FROM s WHERE n = 0");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, count(DISTINCT a) AS x, count(DISTINCT b) AS y, sum(DISTINCT c) AS z, max(c) AS m FROM t GROUP BY k",
                "SELECT count(DISTINCT a) AS x, count(DISTINCT b) FILTER (WHERE c > 3) AS y, count(DISTINCT 1) AS z, count(DISTINCT 2) AS w FROM t",
                "SELECT count(DISTINCT k, a, b, c, a + 1, b + 1) AS x FROM t",
                "SELECT k AS gid, count(DISTINCT a) AS x, count(DISTINCT b) AS y FROM t GROUP BY ROLLUP (k)",
                "SELECT c, (SELECT sum(u.c) FROM t u WHERE u.k <= o.k AND u.a < o.a AND u.b <> o.b AND u.c < o.c) AS s FROM t o",
                "SELECT c, (SELECT sum(u.c) FROM (SELECT *, -c AS d FROM t) u WHERE u.k = o.k AND u.a = o.a AND u.b = o.b AND u.c = o.c AND u.d = o.d) AS s FROM (SELECT *, -c AS d FROM t) o",
                "SELECT x, y, count(*) AS n FROM (SELECT c, count(DISTINCT a) AS x, count(DISTINCT b) AS y, sum(DISTINCT k) AS z FROM t GROUP BY c) WHERE z < 5 GROUP BY x, y"
            })
    void everyPlanOfAQueryReadsTheSameStoredRows(String query) {
        String rows = "SELECT id % 2 AS k, id % 3 AS a, id % 7 + 10 AS b, id AS c FROM range(";
        lake.execute("CREATE TABLE t AS " + rows + "9)");
        var view = lake.view("v", query).build();
        for (int round = 1; round <= 3; round++) {
            lake.execute("INSERT INTO t " + rows + round + ", " + (9 + round) + ")");
            view.replanned().refreshAndCompare(SOURCE_CHANGED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a, (SELECT sum(a) FROM t u WHERE u.a < t.a + t.b - t.c + t.d - t.e) AS s FROM t",
                "SELECT a, (SELECT sum(a) FROM t u WHERE u.a < p - q + r - s + x) AS s FROM (SELECT a, a + 1 AS p, a + 2 AS q, a + 4 AS r, a + 8 AS s, a + 16 AS x FROM t)"
            })
    void rebuildsWhenSparkOrdersStoredColumnsAnew(String query) {
        String rows = "SELECT id AS a, id % 2 AS b, id % 3 AS c, id % 4 AS d, id % 5 AS e FROM range(";
        lake.execute("CREATE TABLE t AS " + rows + "9)");
        var view = lake.view("v", query).build();
        Reason reason = SOURCE_CHANGED;
        // A new plan may happen to have the old order.
        for (int round = 0; round < 30 && reason == SOURCE_CHANGED; round++) {
            lake.execute("INSERT INTO t " + rows + round + ", " + (round + 3) + ")");
            reason = view.replanned()
                    .attempt(RefreshCommand.Action.REFRESH)
                    .outcome()
                    .reason();
            view.refreshAndCompare(Reason.UP_TO_DATE);
        }
        assertThat(reason).isEqualTo(Reason.PLAN_CHANGED);

        lake.execute("INSERT INTO t " + rows + "2)");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void sumsDecimalsOfAnySignAndScaleExactly() {
        lake.execute("""
                CREATE TABLE t AS SELECT k, CAST(n AS DECIMAL(18,0)) AS whole, CAST(concat(n, 'e-18') AS DECIMAL(18,18)) AS part,
                  CAST(n % 1000000000 / 100 AS DECIMAL(9,2)) AS price
                FROM VALUES (1, 999999999999999999L), (2, -999999999999999999L), (3, -1L), (3, 2097152L), (4, NULL) v(k, n), range(20)""");
        var view = lake.view(
                "v", "SELECT k, sum(whole) AS w, sum(part) AS p, sum(price) AS s, avg(price) AS a FROM t GROUP BY k");
        view.refreshAndCompare(Reason.FIRST_BUILD);
    }

    @Test
    void followsSqlRulesForNull() {
        lake.execute(
                "CREATE TABLE t AS SELECT * FROM VALUES (NULL, 1), (NULL, NULL), (1, 5) t(k, n)",
                "CREATE TABLE u AS SELECT * FROM VALUES (2), (NULL) u(k)");
        var views = Stream.of(
                        "SELECT k, sum(n) AS s FROM t GROUP BY k",
                        "SELECT count(*) AS c, sum(n) AS s FROM t WHERE n = 1",
                        "SELECT * FROM t WHERE k NOT IN (SELECT k FROM u)")
                .map(query -> lake.view("v" + query.length(), query).build())
                .toList();
        lake.execute("DELETE FROM t WHERE n = 1", "DELETE FROM u WHERE k IS NULL");
        views.forEach(view -> view.refreshAndCompare(SOURCE_CHANGED));
        assertThat(views.get(1).rows("*")).containsExactly("0,null");
    }

    @Test
    void recomputesAFloatingSumThatRowsLeave() {
        lake.execute(
                "CREATE TABLE t AS SELECT * FROM VALUES (1, 1D), (1, 1e20D), (2, 2D), (2, double('NaN')), (3, 3D), (3, double('inf')) t(k, f)");
        var view = lake.view("v", "SELECT k, sum(f) AS s FROM t GROUP BY k").build();
        lake.execute("DELETE FROM t WHERE f > 10");
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("*")).containsExactlyInAnyOrder("1,1.0", "2,2.0", "3,3.0");
    }

    @Test
    void keepsDecimalTypesAndRounding() {
        lake.execute(
                "CREATE TABLE t (k INT, small DECIMAL(5,2), wide DECIMAL(38,12))",
                "INSERT INTO t VALUES (1, 1.01, 0.000000000001), (1, 2.02, 7)");
        var view = lake.view(
                        "v",
                        "SELECT k, avg(small) AS a, sum(small) AS b, avg(wide) AS c, sum(wide) AS d FROM t GROUP BY k")
                .build();
        lake.execute("INSERT INTO t VALUES (1, 0.01, 1.000000000003), (1, 4, 1)", "DELETE FROM t WHERE small = 2.02");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void replacesWhicheverTiedRowWasStored() {
        lake.execute("CREATE TABLE t AS SELECT id, id % 2 AS k, 0 AS rank FROM range(6)");
        var view = lake.view(
                        "v",
                        "SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY rank) AS r FROM t) WHERE r = 1")
                .build();
        lake.execute("INSERT INTO t VALUES (10, 0, -1), (11, 1, -1)");
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("*")).containsExactlyInAnyOrder("10", "11");
    }

    @Test
    void aRowInNeitherStateBreaksNoRule() {
        lake.execute("CREATE TABLE a AS SELECT 1 AS k, 5 AS n", "CREATE TABLE b AS SELECT 1 AS k, 1 AS m");
        var view = lake.view("v", "SELECT n, m FROM a JOIN b USING (k)")
                .check("ordered", "n > m", Constraint.Action.FAIL)
                .build();
        lake.execute(
                "INSERT INTO a VALUES (1, -1)",
                "DELETE FROM a WHERE n = -1",
                "UPDATE a SET n = 20",
                "UPDATE b SET m = 10");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void goesFullWhenOnlyAPairInNeitherStateThrows() {
        lake.execute("CREATE TABLE a AS SELECT 1 AS k, 5 AS n", "CREATE TABLE b AS SELECT 1 AS k, 1 AS m");
        var view = lake.view("v", "SELECT 10 / (n - m) AS q FROM a JOIN b USING (k)")
                .build();
        lake.execute("UPDATE a SET n = 7", "UPDATE b SET m = 5");
        view.refreshAndCompare(Reason.INCREMENTAL_FAILED);
    }

    @Test
    void theDateIsASource() {
        lake.execute("CREATE TABLE t AS SELECT DATE '2026-03-10' AS day");
        var view = lake.view("v", "SELECT * FROM t WHERE day >= current_date()").build();
        lake.execute("INSERT INTO t VALUES ('2026-03-11'), ('2026-03-09')");
        assertThat(view.refresh(SOURCE_CHANGED).expires()).isEqualTo("2026-03-11T00:00:00Z");
        assertThat(view.rows("*")).containsExactlyInAnyOrder("2026-03-10", "2026-03-11");
        lake.clock = lake.clock.plus(Duration.ofDays(1));
        view.refresh(Reason.DATE_CHANGED);
        assertThat(view.rows("*")).containsExactly("2026-03-11");
    }

    @Test
    void theTimeMeansAFullRefreshUnlessItIsAStamp() {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(2)");
        String query = "WITH s AS (SELECT id, current_timestamp() AS at FROM t) SELECT * FROM s";
        var plain = lake.view("plain", query).build();
        var stamped =
                lake.view("stamped", query).with("mlv.stamp_columns", "at").build();
        lake.clock = lake.clock.plusSeconds(60);
        plain.refresh(Reason.READS_TIME);
        stamped.refresh(UP_TO_DATE);
        lake.execute("UPDATE t SET id = 5 WHERE id = 1");
        stamped.refresh(SOURCE_CHANGED);
        assertThat(stamped.rows("*")).containsExactlyInAnyOrder("0,2026-03-10 12:00:00", "5,2026-03-10 12:01:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id, uuid() AS u FROM t                              | NON_DETERMINISTIC    | uuid
            SELECT id, rank() OVER (ORDER BY id) AS r FROM t           | NO_KEY               | Window rank
            SELECT id FROM t ORDER BY id OFFSET 1                      | UNSUPPORTED_OPERATOR | Offset
            """)
    void saysWhyAQueryIsAlwaysFull(String query, Reason reason, String named) {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(2)");
        var view = lake.view("v", query).build();
        lake.execute("INSERT INTO t VALUES (7)");
        assertThat(view.refresh(reason).message()).contains(named);
        assertThat(view.rows("id")).contains("7");
        assertThat(view.analyze().explanation().rows().get(0).toString()).contains(reason.name());
        assertThat(failure(view.with("mlv.refresh_policy", "incremental")::analyze)
                        .code())
                .isEqualTo("NOT_INCREMENTAL");
    }

    @Test
    void goesFullWhenHistoryIsGoneOrTheSourceIsAnother() throws Exception {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(3)");
        var view = lake.view("v", "SELECT * FROM t").build();
        List<Path> first = Disk.children(lake.path("t")).stream()
                .filter(Files::isRegularFile)
                .toList();
        lake.execute("INSERT OVERWRITE t VALUES (8)");
        first.forEach(Disk::deleteQuietly);
        view.refreshAndCompare(Reason.HISTORY_UNAVAILABLE);

        lake.execute("DROP TABLE t", "CREATE TABLE t AS SELECT id FROM range(5)", "INSERT INTO t VALUES (9)");
        view.refreshAndCompare(Reason.SOURCE_REPLACED);

        lake.execute("ALTER TABLE t SET TBLPROPERTIES ('delta.checkpointInterval' = '1')", "INSERT INTO t VALUES (10)");
        Files.delete(DeltaLogFiles.commit(lake.path("t"), 0));
        Files.delete(DeltaLogFiles.commit(lake.path("t"), 1));
        view.refreshAndCompare(Reason.HISTORY_UNAVAILABLE);
    }

    @Test
    void aSchemaChangeMattersOnlyInColumnsThatAreRead() {
        lake.execute(
                "CREATE TABLE t (a INT, b INT) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true')",
                "INSERT INTO t VALUES (1, 2)");
        var narrow = lake.view("narrow", "SELECT a FROM t").build();
        var star = lake.view("star", "SELECT * FROM t").build();
        lake.execute("ALTER TABLE t RENAME COLUMN b TO c", "INSERT INTO t VALUES (3, 4)");
        narrow.refreshAndCompare(SOURCE_CHANGED);
        star.refreshAndCompare(Reason.SOURCE_SCHEMA_CHANGED);
        lake.execute("ALTER TABLE t ALTER COLUMN a TYPE BIGINT");
        narrow.refreshAndCompare(Reason.SOURCE_SCHEMA_CHANGED);
        lake.execute("DELETE FROM t WHERE a = 1", "INSERT INTO t VALUES (5000000000, 0)");
        narrow.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void handlesTypesThatSqlCannotTellApart() {
        lake.execute(
                "CREATE TABLE t AS SELECT id, map('k', id) AS m, parse_json('{\"a\":1}') AS v, IF(id = 0, -0.0D, 0.0D) AS z, IF(id = 0, 'a', 'A') AS s FROM range(2)");
        var views = Stream.of(
                        "SELECT m, v FROM t",
                        "SELECT z FROM t ",
                        "SELECT CAST(s COLLATE UTF8_LCASE AS STRING COLLATE UTF8_BINARY) AS s, n FROM (SELECT s COLLATE UTF8_LCASE AS s, count(*) AS n FROM t GROUP BY 1)")
                .map(query -> lake.view("v" + query.length(), query).build())
                .toList();
        lake.execute("DELETE FROM t WHERE id = 0");
        views.forEach(view -> view.refreshAndCompare(SOURCE_CHANGED));
    }

    /** Plain Spark can crash on these queries, so the rows are written out. */
    @Test
    void aCorrelatedSubqueryOverAUnion() {
        lake.execute("CREATE TABLE t AS SELECT id AS k FROM range(2)", "CREATE TABLE u AS SELECT 1L AS k");
        var view = lake.view(
                        "v",
                        "SELECT k, (SELECT count(*) FROM u b WHERE a.k = b.k) AS n FROM (SELECT k FROM t UNION ALL SELECT k FROM u) a")
                .build();

        var both = lake.view(
                        "both",
                        "SELECT k, (SELECT count(*) FROM u b WHERE a.k = b.k) AS n FROM t a INTERSECT ALL SELECT k, 2L FROM u")
                .build();

        lake.execute("INSERT INTO u VALUES (1), (5)");
        view.refresh(SOURCE_CHANGED);
        both.refresh(SOURCE_CHANGED);

        assertThat(view.rows("k, n")).containsExactlyInAnyOrder("0,0", "1,2", "1,2", "1,2", "5,1");
        assertThat(both.rows("k, n")).containsExactly("1,2");
    }

    @Test
    void checksAndUsesARefreshHint() {
        lake.execute("CREATE TABLE t AS SELECT id, 'a' AS v FROM range(3)");
        var view = lake.view("v", "SELECT * FROM t");
        view.hints = List.of(new RefreshHint("key", List.of("ID")));
        view.build();
        lake.execute("UPDATE t SET v = 'b' WHERE id = 1");
        view.refreshAndCompare(SOURCE_CHANGED);
        lake.execute("INSERT INTO t VALUES (2, 'again')");
        assertThat(view.fails().toString()).contains("DUPLICATE_KEY", "id=2");
        assertThat(view.rows("*")).hasSize(3);
    }

    @Test
    void aSettingThatChangesResultsRebuilds() {
        lake.execute("CREATE TABLE t AS SELECT TIMESTAMP '2026-01-01 23:00:00' AS at");
        var view = lake.view("v", "SELECT to_date(at) AS day FROM t").build();
        view.with("mlv.spark.sql.shuffle.partitions", "3").refresh(UP_TO_DATE);
        view.with("mlv.spark.sql.session.timeZone", "Asia/Tokyo").refresh(Reason.SETTINGS_CHANGED);
        assertThat(view.rows("*")).containsExactly("2026-01-02");
    }

    @Test
    void aLimitRefillsItsReserve() {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(3000)");
        var view = lake.view("v", "SELECT * FROM t ORDER BY id LIMIT 3").build();
        lake.execute("DELETE FROM t WHERE id < 900", "INSERT INTO t VALUES (5000)");
        view.refreshAndCompare(SOURCE_CHANGED);
        lake.execute("DELETE FROM t WHERE id < 1002");
        view.refreshAndCompare(Reason.NO_KEY);
    }

    @Test
    void choosesByCostUnlessToldNotTo() {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(60000)");
        var automatic = lake.view("automatic", "SELECT sum(id) AS s FROM t").build();
        var always = lake.view("always", automatic.query)
                .with("mlv.refresh_policy", "incremental")
                .build();
        var never = lake.view("never", automatic.query)
                .with("mlv.refresh_policy", "full")
                .build();
        lake.execute("INSERT OVERWRITE t SELECT id FROM range(1, 60001)");
        automatic.refreshAndCompare(Reason.CHEAPER_IN_FULL);
        always.refreshAndCompare(SOURCE_CHANGED);
        never.refreshAndCompare(Reason.POLICY_FULL);
    }

    @Test
    void aDeleteTouchesOnlyTheFilesConcerned() {
        lake.execute(
                "CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id % 4 AS p FROM range(400)",
                "CREATE TABLE d PARTITIONED BY (p) AS SELECT id AS p, 'x' AS name FROM range(4)");
        var view = lake.view("v", "SELECT * FROM t JOIN d USING (p)")
                .partitionedBy("p")
                .build();
        lake.execute("UPDATE d SET name = 'y' WHERE p = 2");
        assertThat(view.refreshAndCompare(SOURCE_CHANGED).counts().rowsRead()).isEqualTo(102);
        LogEntry commit = new DeltaTables(LocalDisk.hadoop()).entry(lake.path("v"), 1);
        assertThat(commit.removed())
                .isNotEmpty()
                .allMatch(removed -> removed.file().path().startsWith("p=2/"));
    }
}
