package io.lakeviews.engine.plan;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.TestLake;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Spark does for a real table, it must do for a view's sources. */
class TableRulesTest {
    private final TestLake lake = new TestLake();

    @Test
    void aCharIsPaddedInFiltersGroupsJoinsAndNestedTypes() {
        lake.execute(
                "CREATE TABLE codes (id INT, code CHAR(5), wide CHAR(7), s STRUCT<c: CHAR(3)>, a ARRAY<CHAR(3)>)",
                "INSERT INTO codes VALUES (1, 'ab', 'ab', struct('x'), array('y')), (2, 'ab ', 'c', struct('x '), array('y '))");
        List<TestLake.View> views = List.of(
                lake.view("filtered", "SELECT id FROM codes WHERE code = 'ab'"),
                lake.view("grouped", "SELECT code, s, a, count(*) AS n FROM codes GROUP BY ALL"),
                lake.view("joined", "SELECT l.id, r.wide FROM codes l JOIN codes r ON l.code = r.wide"),
                lake.view(
                        "nested", "SELECT id FROM codes WHERE id IN (SELECT id FROM codes WHERE code IN ('ab', 'q'))"));
        views.forEach(view -> view.refreshAndCompare(FIRST_BUILD));
        assertThat(views.get(0).rows("id")).containsExactlyInAnyOrder("1", "2");
        assertThat(views.get(1).rows("n")).containsExactly("2");

        lake.execute(
                "INSERT INTO codes VALUES (3, 'ab  ', 'ab ', struct('x'), array('y'))",
                "DELETE FROM codes WHERE id = 1");

        views.forEach(view -> view.refreshAndCompare(SOURCE_CHANGED));
    }

    @Test
    void aCharStaysOneInConstraintsAndInTheViewsBelow() {
        lake.execute("CREATE TABLE codes (id INT, code CHAR(5))", "INSERT INTO codes VALUES (1, 'ab'), (2, 'cd')");
        var silver = lake.view("silver", "SELECT * FROM codes").check("known", "code = 'ab'", Constraint.Action.DROP);
        var mixed = lake.view("mixed", "SELECT code FROM codes UNION ALL SELECT 'z'")
                .build();

        silver.refreshAndCompare(FIRST_BUILD);

        assertThat(lake.view("gold", "SELECT id FROM silver WHERE code = 'ab'")
                        .build()
                        .rows("id"))
                .containsExactly("1");
        assertThat(mixed.rows("code")).containsExactlyInAnyOrder("ab   ", "cd   ", "z");
    }

    /** The first release took a CHAR for a string, so this view is as it left one. */
    @Test
    void aViewThatWasBuiltWithoutPaddingIsRebuilt() throws IOException {
        lake.execute("CREATE TABLE codes AS SELECT * FROM VALUES ('ab'), ('ab ') AS t(code)");
        var view = lake.view("v", "SELECT length(code) AS n FROM codes").build();
        Path first = DeltaLogFiles.commit(lake.path("codes"), 0);
        Files.writeString(
                DeltaLogFiles.commit(lake.path("codes"), 1),
                Files.readAllLines(first).stream()
                        .filter(line -> line.contains("schemaString"))
                        .findAny()
                        .orElseThrow()
                        .replace(
                                "\\\"metadata\\\":{}",
                                "\\\"metadata\\\":{\\\"__CHAR_VARCHAR_TYPE_STRING\\\":\\\"char(5)\\\"}"));

        view.refresh(Reason.SOURCE_SCHEMA_CHANGED);

        assertThat(view.rows("n")).containsExactly("5", "5");
    }

    @Test
    void aRowKnowsItsFile() {
        lake.execute("CREATE TABLE t AS SELECT id FROM range(0, 4, 1, 2)");

        lake.view("v", "SELECT id, input_file_name() AS file FROM t").refreshAndCompare(FIRST_BUILD);
    }

    @Test
    void oldDatesFromAnotherWriterFollowTheViewsCalendarSetting() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT DATE '1000-01-01' AS day");
        Path file = Disk.children(lake.path("t")).stream()
                .filter(path -> path.toString().endsWith(".parquet"))
                .findAny()
                .orElseThrow();
        Files.writeString(
                file,
                Files.readString(file, ISO_8859_1).replace("org.apache.spark.version", "org.example.some.version"),
                ISO_8859_1);
        var view = lake.view("v", "SELECT CAST(day AS STRING) AS day FROM t")
                .with("mlv.spark.sql.parquet.datetimeRebaseModeInRead", "LEGACY")
                .build();

        assertThat(view.rows("day")).containsExactly("0999-12-27");
        assertThat(view.verify()).isEqualTo(Verification.Verdict.EQUAL);
    }
}
