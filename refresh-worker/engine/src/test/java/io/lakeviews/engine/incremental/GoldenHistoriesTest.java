package io.lakeviews.engine.incremental;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories that Delta's own writers made, replayed a commit at a time. */
class GoldenHistoriesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "basic-with-inserts-deletes-checkpoint",
                "basic-with-inserts-merge",
                "basic-with-inserts-overwrite-restore",
                "basic-with-inserts-updates",
                "data-reader-escaped-chars",
                "data-reader-map",
                "data-reader-nested-struct",
                "data-reader-partition-values",
                "dv-partitioned-with-checkpoint",
                "table-with-columnmapping-mode-name",
                "type-widening",
                "v2-checkpoint-json"
            })
    void givesTheRightRowsAtEachStep(String history) throws Exception {
        Path golden = TestSpark.shared("delta-golden").resolve(history);
        TestLake lake = new TestLake();
        Path table = lake.path("t");
        org.apache.commons.io.FileUtils.copyDirectory(
                golden.toFile(),
                table.toFile(),
                file -> !file.getName().endsWith(".crc") && !file.getName().equals("_delta_log"));
        Files.createDirectories(DeltaLogFiles.log(table));
        DeltaTables logs = new DeltaTables(LocalDisk.hadoop());
        var view = lake.view("v", "SELECT * FROM t");
        long version = 0;
        for (; Files.exists(DeltaLogFiles.commit(golden, version)); version++) {
            Files.copy(DeltaLogFiles.commit(golden, version), DeltaLogFiles.commit(table, version));
            boolean retyped = version > 0
                    && !logs.at(table, version - 1)
                            .metadata()
                            .schema()
                            .catalogString()
                            .equals(logs.at(table, version).metadata().schema().catalogString());
            view.refreshAndCompare(
                    version == 0
                            ? FIRST_BUILD
                            : retyped
                                    ? Reason.SOURCE_SCHEMA_CHANGED
                                    : logs.entry(table, version).changesData()
                                            ? SOURCE_CHANGED
                                            : Reason.NO_DATA_CHANGE);
        }
        assertThat(version).isPositive();

        // The whole table again, this time through its checkpoints.
        org.apache.commons.io.FileUtils.copyDirectory(
                golden.toFile(), lake.path("whole").toFile());
        lake.view("w", "SELECT * FROM whole").refreshAndCompare(FIRST_BUILD);
    }
}
