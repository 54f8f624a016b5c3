package io.lakeviews.engine.files;

import static io.lakeviews.contracts.refresh.Reason.FULL_REQUESTED;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.engine.TestLake.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.ForgetRequest;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.KernelReader;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.lake.Disk;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each mode does when files come, change and go. */
class FileEventsTest {
    private final TestLake lake = new TestLake();

    @ParameterizedTest
    @CsvSource({
        "MIRROR, SOURCE_CHANGED, 2 3, 2 4",
        "APPEND_ONLY, SOURCE_CHANGED, 1 2 3, 1 2 3 4",
        "FULL, SOURCE_REPLACED, 2 3, 2 4"
    })
    void followsTheFolder(String mode, Reason reason, String afterDelete, String afterOverwrite) throws Exception {
        Path first = lake.file("Files/v/a.csv", "n\n1\n");
        var view = view("SELECT n").with("refresh_mode", mode).build();
        lake.file("Files/v/deep/er/b b.csv", "n\n2\n");
        Path growing = lake.file("Files/v/c.csv", "n\n");
        lake.file("Files/v/d.csv.part", "n\n99\n");
        lake.file("Files/v/notes.pdf", "n\n99\n");
        RefreshOutcome outcome = view.refresh(reason);
        assertThat(outcome.message()).contains("notes.pdf");
        assertThat(outcome.counts().filesProcessed()).isEqualTo(mode.equals("FULL") ? 3 : 2);

        Files.writeString(growing, "3\n", StandardOpenOption.APPEND);
        Files.delete(first);
        view.refresh(reason);
        assertThat(view.rows("n")).containsExactlyInAnyOrder(afterDelete.split(" "));
        Files.writeString(growing, "n\n4\n");
        view.refresh(reason);
        Files.setLastModifiedTime(growing, FileTime.fromMillis(1000));
        view.refresh(Reason.NO_DATA_CHANGE);
        Files.move(growing, growing.resolveSibling("moved.csv"));
        view.refresh(mode.equals("APPEND_ONLY") ? Reason.NO_DATA_CHANGE : reason);
        assertThat(view.rows("n")).containsExactlyInAnyOrder(afterOverwrite.split(" "));
        view.refresh(FULL_REQUESTED);
        assertThat(view.rows("n")).containsExactlyInAnyOrder(afterOverwrite.split(" "));
    }

    @Test
    void neverEmptiesAViewByAccident() throws Exception {
        Path only = lake.file("Files/v/a.csv", "n\n1\n");
        var view = view(null).build();
        Files.delete(only);
        assertThat(view.fails().toString()).contains("FOLDER_UNAVAILABLE", "FULL");
        assertThat(view.rows("*")).containsExactly("1,Files/v/a.csv");
        view.refresh(FULL_REQUESTED);
        assertThat(view.rows("n")).isEmpty();
    }

    @Test
    void aViewWithNoSelectSharesItsLandingFilesAndStillFollowsDeletes() throws Exception {
        Path first = lake.file("Files/v/a.csv", "n\n1\n");
        lake.file("Files/v/b.csv", "n\n2\n");
        var view = view(null).build();
        assertThat(Disk.children(lake.path("v")))
                .filteredOn(Files::isRegularFile)
                .singleElement()
                .satisfies(file ->
                        assertThat(Files.getAttribute(file, "unix:nlink")).isEqualTo(2));
        Files.delete(first);
        view.refresh(SOURCE_CHANGED);
        assertThat(KernelReader.rows(lake.path("v"))).containsExactly(List.of(2, "Files/v/b.csv"));
    }

    @Test
    void guardsRowsThatExistNowhereElse() throws Exception {
        Path gone = lake.file("Files/v/a.csv", "n\n1\n");
        lake.file("Files/v/b.csv", "n\n2\n");
        var view =
                view("SELECT sum(n) AS n").with("refresh_mode", "APPEND_ONLY").build();
        Files.delete(gone);
        assertThat(view.attempt(RefreshCommand.Action.DROP).failure().code()).isEqualTo("ROWS_WOULD_BE_LOST");
        assertThat(failure(view.with("refresh_mode", "MIRROR")::analyze).code()).isEqualTo("ROWS_WOULD_BE_LOST");

        TestSpark.ENGINE.forget(
                new ForgetRequest(view.with("refresh_mode", "APPEND_ONLY").definition(), "a.csv"));
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("n")).containsExactly("2");
        assertThat(lake.rows("SELECT path FROM `v$files`")).containsExactly("b.csv");
    }

    @Test
    void aSlowWriterLosesAndDoublesNoRow() throws Exception {
        Path file = lake.file("Files/v/a.csv", "n\n0\n");
        var view = view("SELECT count(*) AS c, sum(n) AS s")
                .with("refresh_mode", "APPEND_ONLY")
                .build();
        for (String part : List.of("1", "0\n2", "0\n")) {
            Files.writeString(file, part, StandardOpenOption.APPEND);
            view.refresh(SOURCE_CHANGED);
        }
        assertThat(view.rows("*")).containsExactly("3,30");
    }

    @Test
    void aDynamicSchemaGrowsAndNeverTurnsToText() {
        lake.file("Files/v/year=2025/a.csv", "Id,Unit price\n1,2\n");
        var view = view(null).build();
        var downstream = lake.view("d", "SELECT year, count(id) AS n FROM v GROUP BY year")
                .build();
        lake.file("Files/v/year=2026/b.csv", " UNIT PRICE ,day,id\n2.5,2026-01-02,2\n");
        view.refresh(Reason.SOURCE_SCHEMA_CHANGED);
        assertThat(view.rows("* EXCEPT (__filepath__)"))
                .containsExactlyInAnyOrder("1,2.0,2025,null", "2,2.5,2026,2026-01-02");
        downstream.refreshAndCompare(SOURCE_CHANGED);
        lake.file("Files/v/year=2026/c.csv", "id\n3\nn/a\n");
        assertThat(view.fails().message()).contains("c.csv, line 3", "'n/a'", "Id");
    }

    @Test
    void aFixedSchemaLoadsNothingOnDrift() {
        lake.file("Files/v/a.csv", "n\n1\n");
        var view = view("SELECT n").with("schema_mode", "FIXED").build();
        lake.file("Files/v/b.csv", "n\n2\n");
        lake.file("Files/v/c.csv", "n,extra\n3,x\n");
        assertThat(view.fails().toString()).contains("SCHEMA_DRIFT", "c.csv", "extra");
        assertThat(view.rows("n")).containsExactly("1");
    }

    @Test
    void loadsAnAwkwardFeedAndShowsItsMalformedRows() {
        lake.file(
                "Files/v/a.csv",
                "# exported\nid,day,amount,note\n1,03.04.2026,10.5,\"caf\u00e9\nau lait\"\n2,04.04.2026,-3,refund\n3,yesterday,7,x\n4,05.04.2026\n5,06.04.2026,1,y\n"
                        .getBytes(StandardCharsets.ISO_8859_1));
        var view = lake.fileView(
                        "v",
                        "SELECT id, day, CAST(amount AS DECIMAL(8,2)) AS paid, note, _corrupt_record, __filepath__, current_timestamp() AS loaded",
                        "header",
                        "true",
                        "encoding",
                        "ISO-8859-1",
                        "multiLine",
                        "true",
                        "dateFormat",
                        "dd.MM.yyyy",
                        "comment",
                        "#",
                        "columnNameOfCorruptRecord",
                        "_corrupt_record")
                .check("positive", "paid >= 0", Constraint.Action.DROP)
                .partitionedBy("day")
                .build();
        assertThat(lake.rows("SELECT id, day, paid, note FROM v WHERE _corrupt_record IS NULL"))
                .containsExactlyInAnyOrder("1,2026-04-03,10.50,caf\u00e9\nau lait", "5,2026-04-06,1.00,y");
        assertThat(lake.rows("SELECT _corrupt_record FROM v WHERE _corrupt_record IS NOT NULL"))
                .containsExactlyInAnyOrder("3,yesterday,7,x", "4,05.04.2026");
        lake.file("Files/v/b.csv", "id,day,amount,note\n6,07.04.2026,2,z\n");
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("count(DISTINCT loaded), count(DISTINCT __filepath__)"))
                .containsExactly("2,2");
    }

    @Test
    void windowsStayRightAcrossBatchesAndGzip() throws Exception {
        lake.file("Files/v/a.csv", "k,n\n1,5\n2,1\n");
        var view = view("SELECT k, n, rank() OVER (PARTITION BY k ORDER BY n) AS r WHERE n > 0")
                .build();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zipped = new java.util.zip.GZIPOutputStream(bytes)) {
            zipped.write("k,n\n1,2\n".getBytes(UTF_8));
        }
        lake.file("Files/v/b.csv.gz", bytes.toByteArray());
        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("*")).containsExactlyInAnyOrder("1,2,1", "1,5,2", "2,1,1");
    }

    @ParameterizedTest
    @CsvSource({
        "mode, PERMISSIVE, columnNameOfCorruptRecord",
        "delimeter, ;, delimiter",
        "encoding, klingon, encoding",
        "path, Files/../../x/, lake"
    })
    void refusesAnOption(String option, String value, String named) {
        assertThat(failure(lake.fileView("v", null, option, value)::analyze).message())
                .contains(named);
    }

    private TestLake.View view(String query) {
        return lake.fileView("v", query, "header", "true");
    }
}
