package io.lakeviews.engine.statements;

import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.engine.TestLake.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.ShortcutRequest;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.engine.SparkEngine;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdHocSqlTest {
    private static final TestLake LAKE =
            new TestLake().execute("CREATE SCHEMA s", "CREATE TABLE s.t AS SELECT id FROM range(2)");

    @BeforeAll
    static void createView() {
        LAKE.view("s.v", "SELECT * FROM s.t").build();
    }

    @Test
    void runsOrdinaryStatementsByAnyFormOfAName() {
        TestLake lake = new TestLake();
        String house = lake.context.lakehouse();
        lake.execute(
                "CREATE SCHEMA IF NOT EXISTS " + house + ".SALES",
                "CREATE TABLE IF NOT EXISTS Sales.Orders (id INT, day DATE, amount DECIMAL(6,2))",
                "INSERT INTO sales.orders VALUES (1, '2026-01-02', 1.5), (2, '2026-01-03', 2)",
                "WITH more AS (SELECT id + 2, day, amount FROM sales.orders) INSERT INTO default." + house
                        + ".sales.orders SELECT * FROM more",
                "UPDATE sales.orders SET amount = 9 WHERE orders.id = 1",
                "DELETE FROM sales.orders o WHERE o.id = 4",
                "CREATE TEMP VIEW fix(id) AS SELECT max(id) FROM sales.orders",
                "MERGE INTO sales.orders USING fix ON orders.id = fix.id WHEN MATCHED THEN DELETE",
                "ALTER TABLE sales.orders ADD COLUMN note STRING",
                "ALTER TABLE sales.orders ADD CONSTRAINT positive CHECK (id > 0)",
                "ALTER TABLE sales.orders RENAME TO bookings");

        assertThat(lake.sql("SELECT sales.bookings.id, day, amount FROM sales.bookings ORDER BY 1")
                        .rows())
                .containsExactly(List.of(1, "2026-01-02", "9.00"), List.of(2, "2026-01-03", "2.00"));
        assertThat(lake.rows("SELECT count(*) FROM sales.bookings VERSION AS OF 2"))
                .containsExactly("4");
        assertThat(lake.rows("DESCRIBE sales.bookings")).contains("note,string,null");
        assertThat(lake.rows("DESCRIBE HISTORY sales.bookings")).hasSize(8);
        assertThat(lake.rows("SHOW TBLPROPERTIES sales.bookings")).contains("delta.constraints.positive,id > 0");
        assertThat(lake.rows("SHOW COLUMNS IN sales.bookings")).contains("note");
        assertThat(lake.rows("EXPLAIN SELECT * FROM sales.bookings").get(0)).contains("Physical Plan");
        assertThat(lake.rows("SHOW TABLES IN sales")).containsExactly("sales,bookings,false");
        assertThat(lake.execute("TRUNCATE TABLE sales.bookings").rows("SELECT * FROM sales.bookings"))
                .isEmpty();
        assertThat(lake.rows("SHOW SCHEMAS")).containsExactly("dbo", "sales");
        assertThat(lake.execute("DROP SCHEMA sales CASCADE").rows("SHOW DATABASES"))
                .containsExactly("dbo");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INSERT INTO s.v VALUES (1)                                    | VIEW_IS_READ_ONLY
            DELETE FROM s.v                                               | VIEW_IS_READ_ONLY
            DROP TABLE s.v                                                | VIEW_IS_READ_ONLY
            DROP SCHEMA s CASCADE                                         | VIEW_IS_READ_ONLY
            CREATE OR REPLACE TABLE s.v (id INT)                          | VIEW_IS_READ_ONLY
            ALTER TABLE s.v ADD COLUMN x INT                              | VIEW_IS_READ_ONLY
            SELECT * FROM csv.`HERE`                                      | INVALID_NAME
            SELECT (SELECT 1 FROM delta.`HERE`)                           | INVALID_NAME
            SELECT * FROM `..`.t                                          | INVALID_NAME
            SELECT * FROM IDENTIFIER(concat('csv.`', 'HERE`'))            | STATEMENT_NOT_ALLOWED
            CREATE TABLE s.x (id INT) LOCATION 'HERE'                     | STATEMENT_NOT_ALLOWED
            CREATE TABLE s.x USING csv OPTIONS (path 'HERE')              | STATEMENT_NOT_ALLOWED
            CREATE TEMP VIEW x USING csv OPTIONS (path 'HERE')            | STATEMENT_NOT_ALLOWED
            INSERT OVERWRITE DIRECTORY 'HERE' USING csv SELECT 1          | STATEMENT_NOT_ALLOWED
            SELECT reflect('java.lang.Math', 'abs', 1)                    | STATEMENT_NOT_ALLOWED
            ALTER TABLE s.t ADD CONSTRAINT c CHECK (java_method('java.lang.Math', 'abs', 1) = '1') | INVALID_SQL
            SELECT TRANSFORM(id) USING 'true' FROM s.t                    | STATEMENT_NOT_ALLOWED
            ADD JAR 'HERE'                                                | STATEMENT_NOT_ALLOWED
            EXECUTE IMMEDIATE 'SELECT 1'                                  | STATEMENT_NOT_ALLOWED
            BEGIN SELECT 1; END                                           | STATEMENT_NOT_ALLOWED
            DESCRIBE DETAIL 'HERE'                                        | STATEMENT_NOT_ALLOWED
            CREATE TABLE nowhere.x (id INT)                               | SCHEMA_NOT_FOUND
            SELECT * FROM missing                                         | TABLE_NOT_FOUND
            """)
    void refuses(String sql, String code) {
        assertThat(failure(() -> LAKE.sql(sql.replace(
                                "HERE", TestSpark.outside().resolve("guarded").toString())))
                        .code())
                .isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t", "SELECT a.id, b.s.x, b.day FROM t a JOIN t b ON a.id = b.id + 1",
                        "SELECT day, count(*) FROM t GROUP BY day",
                "SELECT id FROM t WHERE id IN (SELECT max(id) FROM t)", "SELECT _metadata.file_size > 0 FROM t",
                        "SELECT * FROM padded WHERE c = 'a'"
            })
    void readsASmallTableDirectlyAsDeltaWould(String query) {
        TestLake lake = new TestLake()
                .execute(
                        "CREATE TABLE t PARTITIONED BY (day) TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id, named_struct('x', id) AS s, date_add('2026-01-01', CAST(id % 2 AS INT)) AS day FROM range(0, 6, 1, 1)",
                        "DELETE FROM t WHERE id = 2");
        if (query.contains("padded")) {
            lake.execute("CREATE TABLE padded (c CHAR(3))", "INSERT INTO padded VALUES ('a')");
        }

        assertThat(new SparkEngine(TestSpark.lake(), TestSpark.sessions().with(Map.of()))
                        .sql(new SqlRequest("", lake.context, Map.of(), query, 100))
                        .rows())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(lake.sql(query).rows());
    }

    @Test
    void refusesATableWhoseLogNamesAFileOutsideTheLake(@TempDir Path elsewhere) {
        TestLake lake = new TestLake().execute("CREATE TABLE t (id INT)");
        lake.file("Tables/dbo/t/_delta_log/00000000000000000001.json", """
        {"add": {"path": "%s", "size": 1, "partitionValues": {}, "modificationTime": 1, "dataChange": true}}
        """.formatted(
                        elsewhere.resolve("a.parquet").toUri()));

        assertThat(failure(() -> lake.sql("SELECT * FROM t")).code()).isEqualTo("PATH_OUTSIDE_LAKE");
    }

    @Test
    void stopsAStatementAtTheTimeLimitAndAResultAtTheRowLimit() {
        SparkEngine engine =
                new SparkEngine(TestSpark.lake(), TestSpark.sessions().with(Map.of("mlv.sql.time-limit", "PT1S")));

        assertThat(failure(() -> engine.sql(new SqlRequest(
                                "", LAKE.context, Map.of(), "SELECT max(hash(id)) FROM range(1000000000000)", 1)))
                        .code())
                .isEqualTo("LIMIT_EXCEEDED");
        assertThat(TestSpark.ENGINE
                        .sql(new SqlRequest("", LAKE.context, Map.of(), "SELECT * FROM range(1000000000000)", 2))
                        .truncated())
                .isTrue();
    }

    @Test
    void readsThroughShortcutsAndNeverChangesTheirTargets(@TempDir Path forbidden) throws Exception {
        TestLake lake = new TestLake();
        Path schema = TestSpark.outside().resolve(lake.context.lakehouse());
        Path file = Files.writeString(
                Files.createDirectories(schema.resolve("people/2026")).resolve("a.csv"), "id,name\n1,Ada\n");
        TestSpark.ENGINE.shortcut(new ShortcutRequest(lake.context, List.of("raw"), schema.toString(), false));
        var view = lake.view("v", "SELECT * FROM raw.people").build();
        Files.writeString(file.resolveSibling("b.csv"), "name,id\nBo,2\n");
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("*")).containsExactlyInAnyOrder("1,Ada", "2,Bo");
        assertThat(failure(() -> lake.sql("DROP TABLE raw.people")).code()).isEqualTo("SOURCE_IS_READ_ONLY");

        TestSpark.ENGINE.shortcut(new ShortcutRequest(lake.context, List.of("raw"), null, false));
        assertThat(file).exists();
        assertThat(failure(() -> TestSpark.ENGINE.shortcut(
                                new ShortcutRequest(lake.context, List.of("x"), forbidden.toString(), false)))
                        .code())
                .isEqualTo("PATH_OUTSIDE_LAKE");
        Files.createSymbolicLink(lake.path("linked"), forbidden);
        assertThat(failure(() -> lake.sql("SELECT * FROM linked")).code()).isEqualTo("PATH_OUTSIDE_LAKE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes.csv", ".kept/a.csv", "loading/_delta_log/pending", "a:b/a.csv"})
    void dropsASchemaThatHoldsFilesOnlyWithCascade(String name) {
        TestLake lake = new TestLake().execute("CREATE SCHEMA s");
        Path file = lake.file("Tables/s/" + name, "id\n1\n");

        assertThat(failure(() -> lake.sql("DROP SCHEMA s")).code()).isEqualTo("SCHEMA_NOT_EMPTY");
        assertThat(file).exists();
        lake.execute("DROP SCHEMA s CASCADE");
        assertThat(file).doesNotExist();
    }

    @Test
    void neitherARenameNorADropTakesWhatIsNoTable() throws Exception {
        TestLake lake = new TestLake().execute("CREATE SCHEMA s", "CREATE TABLE t (id INT)");
        Path file = lake.file("Tables/dbo/notes", "words");
        Path link = Files.createSymbolicLink(
                lake.path("s.away"), TestSpark.outside().resolve("unmounted"));

        assertThat(failure(() -> lake.sql("ALTER TABLE t RENAME TO notes")).code())
                .isEqualTo("ALREADY_EXISTS");
        assertThat(failure(() -> lake.sql("ALTER TABLE t RENAME TO s.away")).code())
                .isEqualTo("ALREADY_EXISTS");
        assertThat(failure(() -> lake.sql("DROP SCHEMA s")).message()).contains("away");
        assertThat(file).hasContent("words");
        Files.delete(link);
        Files.createDirectory(lake.path("s.empty"));
        assertThat(lake.execute("DROP SCHEMA s").rows("SHOW SCHEMAS")).containsExactly("dbo");
    }
}
