package io.lakeviews.engine.delta;

import static io.lakeviews.contracts.refresh.Reason.DEFINITION_CHANGED;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.engine.TestLake.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.KernelReader;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.DeltaLogFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a view's table promises other engines, and whether it keeps that. */
class FeaturesTest {
    private final TestLake lake =
            new TestLake().execute("CREATE TABLE t AS SELECT id, 'Ab' AS name FROM range(0, 4, 1, 1)");

    @Test
    void declaresATypesFeatureOnlyWhileAColumnHasTheType() {
        var view = lake.view("v", "SELECT * FROM t").build();
        assertThat(protocol()).isEqualTo("3 [deletionVectors]");

        view.query = "SELECT id, array(TIMESTAMP_NTZ '2026-01-01 00:00:00') AS times FROM t";
        view.refreshAndCompare(DEFINITION_CHANGED);
        assertThat(protocol()).isEqualTo("3 [deletionVectors, timestampNtz]");

        view.query = "SELECT id FROM t";
        view.refreshAndCompare(DEFINITION_CHANGED);
        assertThat(protocol()).isEqualTo("3 [deletionVectors]");
    }

    @Test
    void dropsTheFeatureThatTheFirstReleaseDeclaredForEveryView() throws IOException {
        var view = lake.view("v", "SELECT * FROM t").build();
        Path first = DeltaLogFiles.commit(lake.path("v"), 0);
        Files.writeString(
                first, Files.readString(first).replace("\"deletionVectors\"", "\"deletionVectors\",\"timestampNtz\""));
        assertThat(protocol()).contains("timestampNtz");

        view.refreshAndCompare(Reason.UP_TO_DATE);

        assertThat(protocol()).isEqualTo("3 [deletionVectors]");
    }

    @Test
    void aNewSourceColumnGetsItsFeatureUnlessTheViewServesOlderReaders() {
        var view = lake.view("v", "SELECT * FROM t").build();
        var old = lake.view("old", "SELECT * FROM t")
                .with("delta.enableDeletionVectors", "false")
                .build();
        lake.execute(
                "ALTER TABLE t SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')",
                "ALTER TABLE t ADD COLUMN at TIMESTAMP_NTZ");

        view.refreshAndCompare(Reason.SOURCE_SCHEMA_CHANGED);

        assertThat(protocol()).isEqualTo("3 [deletionVectors, timestampNtz]");
        assertThat(old.fails().toString()).contains("UNSUPPORTED_TABLE_FEATURE", "timestampNtz", "CREATE OR REPLACE");
    }

    @Test
    void turningDeletionVectorsOffGivesATableForOlderReaders() {
        var view = lake.view("v", "SELECT * FROM t").build();
        var child = lake.view("child", "SELECT sum(id) AS total FROM v").build();
        lake.execute("DELETE FROM t WHERE id = 1");
        view.refresh(SOURCE_CHANGED);

        view.with("delta.enableDeletionVectors", "false").refreshAndCompare(DEFINITION_CHANGED);

        assertThat(protocol()).isEqualTo("1 []");
        assertThat(state().files().values()).allMatch(file -> file.deleted() == null);
        assertThat(KernelReader.rows(lake.path("v"))).hasSize(3);
        child.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void aCollatedColumnDeclaresItsFeature() {
        var view = lake.view("v", "SELECT id, name COLLATE UTF8_LCASE AS name FROM t")
                .build();
        lake.execute("DELETE FROM t WHERE id = 1");
        view.refreshAndCompare(SOURCE_CHANGED);

        assertThat(Scala.list(state().protocol().writerFeatureNames())).contains("collations");
        assertThat(lake.rows("SELECT count(*) FROM v WHERE name = 'aB'")).containsExactly("3");
    }

    @Test
    void enforcesDeltasOwnConstraintsOnOldAndNewRows() {
        var view = lake.view("v", "SELECT * FROM t").build();

        assertThat(view.with("delta.constraints.small", "id < 3").fails().toString())
                .contains("CONSTRAINT_VIOLATED", "delta.constraints.small");
        view.with("delta.constraints.small", "id < 4").refreshAndCompare(DEFINITION_CHANGED);
        lake.execute("INSERT INTO t VALUES (4, 'x')");

        assertThat(view.fails().code()).isEqualTo("CONSTRAINT_VIOLATED");
        assertThat(view.rows("id")).hasSize(4);
    }

    @Test
    void aStructLeavesItsSourcesColumnMappingBehind() {
        lake.execute(
                "CREATE TABLE mapped TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT array(named_struct('a', 1)) AS s");

        lake.view("v", "SELECT * FROM mapped").refreshAndCompare(Reason.FIRST_BUILD);

        assertThat(state().metadata().schemaString()).doesNotContain("columnMapping");
    }

    @Test
    void theChangeFeedKeepsItsColumnNames() {
        var view = lake.view("v", "SELECT id, name AS _change_type FROM t").with("delta.enableChangeDataFeed", "true");

        assertThat(failure(view::analyze).toString()).contains("INVALID_DEFINITION", "_change_type");
    }

    @Test
    void takesFabricsTuningPropertiesButNoTypo() {
        lake.execute(
                "CREATE TABLE u (id INT) TBLPROPERTIES ('delta.parquet.vorder.enabled' = 'true')",
                "ALTER TABLE t SET TBLPROPERTIES ('delta.parquet.vorder.enabled' = 'false', 'delta.targetFileSize' = '256m')");
        lake.view("v", "SELECT * FROM t")
                .with("delta.parquet.vorder.enabled", "true")
                .refreshAndCompare(Reason.FIRST_BUILD);

        assertThat(state().properties()).containsEntry("delta.parquet.vorder.enabled", "true");
        assertThat(lake.view("w", "SELECT * FROM t")
                        .with("delta.parquet.vorder.enable", "true")
                        .fails()
                        .code())
                .isEqualTo("INVALID_PROPERTY");
    }

    @Test
    void everyNewFolderIsOnDiskBeforeTheCommit(@TempDir Path temporary) throws IOException {
        List<String> synced;
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            lake.view("v", "SELECT id, name, 1 AS one FROM t")
                    .partitionedBy("name", "one")
                    .build();
            recording.dump(temporary.resolve("events"));
        }
        synced = RecordingFile.readAllEvents(temporary.resolve("events")).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> String.valueOf(event.getString("path")))
                .takeWhile(path ->
                        !path.startsWith(DeltaLogFiles.log(lake.path("v")).toString()))
                .toList();

        Path table = lake.path("v");
        assertThat(synced)
                .contains(table.getParent().toString(), table.toString(), table + "/name=Ab", table + "/name=Ab/one=1");
    }

    private TableState state() {
        return new DeltaTables(LocalDisk.hadoop()).latest(lake.path("v")).orElseThrow();
    }

    private String protocol() {
        var protocol = state().protocol();
        return protocol.minReaderVersion() + " "
                + Scala.list(protocol.readerFeatureNames()).stream().sorted().toList();
    }
}
