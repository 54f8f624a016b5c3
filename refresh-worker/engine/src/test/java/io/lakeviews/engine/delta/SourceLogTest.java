package io.lakeviews.engine.delta;

import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.engine.TestLake.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.DeltaLogFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources whose logs were restored, or written as other engines write them. */
class SourceLogTest {
    private final TestLake lake = new TestLake();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aSourceThatWasRestoredFromABackupRebuildsItsViews(int commitsSince) {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id");
        var view = lake.view("v", "SELECT * FROM t").build();
        Runnable restore = lake.backUp("t");
        lake.execute("INSERT INTO t VALUES (2)");
        view.refreshAndCompare(SOURCE_CHANGED);

        restore.run();
        IntStream.range(3, 3 + commitsSince).forEach(id -> lake.execute("INSERT INTO t VALUES (" + id + ")"));

        assertThat(view.verify()).isEqualTo(Verification.Verdict.CANNOT_VERIFY);
        view.refreshAndCompare(Reason.SOURCE_REPLACED);
        assertThat(view.rows("id"))
                .containsExactlyInAnyOrderElementsOf(List.of("1", "3", "4").subList(0, 1 + commitsSince));
    }

    @Test
    void aRestoredViewRebuildsItsReadersButACopyOfTheSameHistoryDoesNot() {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id");
        var parent = lake.view("parent", "SELECT * FROM t").build();
        var child = lake.view("child", "SELECT sum(id) AS total FROM parent").build();
        Runnable restore = lake.backUp("parent");
        lake.execute("INSERT INTO t VALUES (2)");
        TableVersion lost = parent.refresh(SOURCE_CHANGED).view();
        child.refresh(SOURCE_CHANGED);

        restore.run();
        lake.backUp("t").run();
        lake.execute("INSERT INTO t VALUES (4)");

        TableVersion again = parent.refreshAndCompare(SOURCE_CHANGED).view();
        assertThat(again.version()).isEqualTo(lost.version());
        assertThat(again).isNotEqualTo(lost);
        child.refreshAndCompare(Reason.SOURCE_REPLACED);
    }

    @Test
    void aSecondAddOrRemoveOfAFileChangesNothing() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES (2)");
        var view =
                lake.view("v", "SELECT count(*) AS n, sum(id) AS total FROM t").build();
        ObjectNode file = action(1, "add");

        commit(2, "add", file);
        view.refreshAndCompare(Reason.NO_DATA_CHANGE);
        commit(3, "remove", file);
        commit(4, "remove", file);
        view.refreshAndCompare(SOURCE_CHANGED);

        assertThat(view.rows("*")).containsExactly("1,1");
    }

    @Test
    void removingAFileUnderAnOldDeletionVectorLeavesItLive() throws IOException {
        lake.execute(
                "CREATE TABLE t TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id FROM range(0, 3, 1, 1)",
                "DELETE FROM t WHERE id = 1");
        var view = lake.view("v", "SELECT * FROM t").build();

        commit(2, "remove", action(0, "add"));

        view.refreshAndCompare(Reason.NO_DATA_CHANGE);
        assertThat(view.rows("id")).containsExactlyInAnyOrder("0", "2");
    }

    @Test
    void twoSpellingsOfAnAbsolutePathNameOneFile() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES (2)");
        ObjectNode file = action(1, "add");
        URI copy = Files.copy(
                        lake.path("t").resolve(file.get("path").asText()),
                        lake.path("t").resolve("a.parquet"))
                .toUri();
        commit(2, "add", file.put("path", copy.getRawPath()));
        var view = lake.view("v", "SELECT * FROM t").build();
        assertThat(view.rows("id")).hasSize(3);

        commit(3, "remove", file.put("path", "file://" + copy.getRawPath()));

        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("id")).containsExactlyInAnyOrder("1", "2");
        assertThat(new DeltaTables(LocalDisk.hadoop()).at(lake.path("t"), 3).rows())
                .isEqualTo(2);
    }

    @Test
    void aFileThatWasWrittenAgainUnderItsNameRebuildsTheView() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT 1L AS id", "INSERT INTO t SELECT id FROM range(10, 90, 1, 1)");
        var view = lake.view("v", "SELECT sum(id) AS total FROM t").build();
        String name = action(0, "add").get("path").asText();
        ObjectNode larger = action(1, "add");
        Files.copy(
                lake.path("t").resolve(larger.get("path").asText()),
                lake.path("t").resolve(name),
                StandardCopyOption.REPLACE_EXISTING);

        commit(2, "add", larger.put("path", name));

        view.refreshAndCompare(Reason.HISTORY_UNAVAILABLE);
    }

    /** Delta 3.2 cuts at 32 UTF-16 units, so with 31 letters it cuts the emoji in half. */
    @ParameterizedTest
    @CsvSource({"32, ''", "31, ?"})
    void aMaximumThatWasCutShortSkipsNoFile(int letters, String half) throws IOException {
        String start = "x".repeat(letters);
        String value = "'" + start + "\uD83D\uDE00!'";
        lake.execute("CREATE TABLE t AS SELECT " + value + " AS k", "CREATE TABLE facts (k STRING)");
        commit(
                1,
                "add",
                action(0, "add")
                        .put("dataChange", false)
                        .put(
                                "stats",
                                Json.write(Map.of(
                                        "numRecords", 1,
                                        "minValues", Map.of("k", start),
                                        "maxValues", Map.of("k", start + half + "\uFFFD"),
                                        "nullCount", Map.of("k", 0)))));
        var view = lake.view("v", "SELECT facts.k FROM facts JOIN t ON facts.k = t.k")
                .build();

        lake.execute("INSERT INTO facts VALUES (" + value + ")");

        view.refresh(SOURCE_CHANGED);
        assertThat(view.rows("k")).hasSize(1);
    }

    @Test
    void aPartitionsTimeWithNoZoneIsInTheSessionsZone() throws IOException {
        lake.execute("CREATE TABLE t PARTITIONED BY (at) AS SELECT 1 AS id, TIMESTAMP '2026-01-01 00:00:00' AS at");
        ObjectNode file = action(0, "add");
        commit(1, "remove", file);
        file.putObject("partitionValues").put("at", "2026-01-01 09:00:00");
        commit(2, "add", file);
        String query = "SELECT id, unix_seconds(at) AS seconds FROM t";
        var view = lake.view("v", query)
                .with("mlv.spark.sql.session.timeZone", "Asia/Tokyo")
                .build();

        assertThat(view.rows("*"))
                .containsExactly("1," + Instant.parse("2026-01-01T00:00:00Z").getEpochSecond());
        assertThat(view.verify()).isEqualTo(Verification.Verdict.EQUAL);
    }

    @Test
    void aVoidColumnIsReadAsNull() {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id, NULL AS x");
        assertThat(lake.rows("SELECT * FROM t")).containsExactly("1,null");
        assertThat(new TestLake(TestSpark.DISTRIBUTED).rows("SELECT * FROM " + lake.context.resolve("t")))
                .containsExactly("1,null");
        var view = lake.view("v", "SELECT * FROM t").build();

        lake.execute("INSERT INTO t VALUES (2, NULL)", "DELETE FROM t WHERE id = 1");
        view.refresh(SOURCE_CHANGED);

        assertThat(view.rows("*")).containsExactly("2,null");
        lake.execute("DROP TABLE t");
        assertThat(lake.path("t")).doesNotExist();
    }

    @Test
    void aTableThatAnotherCatalogManagesIsRefused() throws IOException {
        lake.execute("CREATE TABLE t AS SELECT 1 AS id");
        commit(1, "protocol", Json.read("""
                {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["catalogManaged"],
                 "writerFeatures": ["catalogManaged", "inCommitTimestamp"]}""", ObjectNode.class));

        assertThat(List.of(
                        failure(() -> lake.sql("SELECT * FROM t")),
                        lake.view("v", "SELECT * FROM t").fails()))
                .allSatisfy(refusal ->
                        assertThat(refusal.toString()).contains("UNSUPPORTED_TABLE_FEATURE", "catalogManaged"));
    }

    private ObjectNode action(long version, String kind) throws IOException {
        return Files.readAllLines(DeltaLogFiles.commit(lake.path("t"), version)).stream()
                .filter(line -> line.startsWith("{\"" + kind + "\""))
                .map(line -> (ObjectNode) Json.read(line, ObjectNode.class).get(kind))
                .findFirst()
                .orElseThrow();
    }

    private void commit(long version, String kind, ObjectNode action) throws IOException {
        Files.writeString(DeltaLogFiles.commit(lake.path("t"), version), "{\"" + kind + "\":" + action + "}\n");
    }
}
