package io.lakeviews.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnsiAdviceTest {
    private static final String HINT = "ALTER LAKEHOUSE";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true  | SELECT flag = 1 FROM VALUES (true) t(flag)
            true  | SELECT 1 WHERE EXISTS (SELECT 1 FROM VALUES (true) t(flag) WHERE flag <> 0)
            true  | SELECT * FROM range(2) r WHERE id IN (SELECT n FROM VALUES (true, 1) t(flag, n) WHERE flag = r.id)
            true  | WITH t AS (SELECT true AS flag) SELECT CASE WHEN flag = 1 THEN 'y' END AS c, count(*) FROM t GROUP BY 1 ORDER BY c
            true  | SELECT '1' + '2'
            true  | SELECT CAST(DATE'2020-01-01' AS INT)
            true  | SELECT CAST(TIMESTAMP'2020-01-01' AS BOOLEAN)
            true  | SELECT CAST(1 AS BINARY)
            true  | SELECT next_day(DATE'2020-01-01', 'xx')
            true  | SELECT parse_url('a b://', 'HOST')
            true  | SELECT make_timestamp(2020, 1, 1, 1, 1, 60.5)
            true  | SELECT make_date(2020, 13, 1)
            true  | SELECT DATE'2020-01-01' + make_interval(0, 0, 0, 0, 1)
            true  | SELECT conv('FFFFFFFFFFFFFFFFF', 16, 10)
            true  | SELECT elt(3, 'a', 'b')
            false | SELECT flag > 1 FROM VALUES (true) t(flag)
            false | SELECT array(1) = 1
            false | SELECT CAST(1 AS DATE)
            false | SELECT 1 UNION SELECT array(1)
            """)
    void isGivenJustWhereTurningAnsiOffHelps(boolean helps, String sql) {
        Sessions sessions = TestSpark.sessions();
        Throwable lenient = catchThrowable(() -> sessions.forView(Map.of("mlv.spark.sql.ansi.enabled", "false"))
                .sql(sql)
                .collectAsList());
        String message = TestLake.failure(() -> new TestLake().sql(sql)).message();

        assertThat(lenient == null).as("%s", lenient).isEqualTo(helps);
        assertThat(message.contains(HINT)).as(message).isEqualTo(helps);
    }

    @Test
    void reachesViewsRulesAndChanges() {
        TestLake lake = new TestLake().execute("CREATE TABLE t (flag BOOLEAN)");

        assertThat(lake.view("v", "SELECT * FROM t WHERE flag = 1").fails().message())
                .contains(HINT);
        assertThat(lake.view("w", "SELECT * FROM t")
                        .check("set", "flag = 1", Constraint.Action.DROP)
                        .fails()
                        .message())
                .contains(HINT);
        assertThat(TestLake.failure(() -> lake.sql("SELECT * FROM t WHERE flag = 1"))
                        .message())
                .contains(HINT);
        assertThat(TestLake.failure(() -> lake.sql("DELETE FROM t WHERE flag = 1"))
                        .message())
                .contains(HINT);
    }
}
