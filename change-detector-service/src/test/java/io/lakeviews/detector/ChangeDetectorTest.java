package io.lakeviews.detector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeDetectorTest {
    @Test
    void noticesCommitsAndFilesWithoutPolling(@TempDir Path root) throws Exception {
        Map<String, SourceChange> last = new ConcurrentHashMap<>();
        Path table = root.resolve("schema/table");
        Path folder = Files.createDirectories(root.resolve("folder/deep"));
        Files.writeString(folder.resolve("a.csv"), "1");
        try (ChangeDetector detector =
                new ChangeDetector(Duration.ofDays(1), Duration.ofDays(1), change -> last.put(change.key(), change))) {
            detector.watch(new Watch("table", table.toString()));
            detector.watch(new Watch("folder", root.resolve("folder").toString()));
            await().until(() -> last.size() == 2);
            assertThat(last.get("table").head()).isEqualTo(SourceHead.MISSING);

            Files.createDirectories(DeltaLogFiles.log(table));
            for (int version = 0; version < 2; version++) {
                long committed = version;
                Files.writeString(DeltaLogFiles.commit(table, version), "{}");
                await().until(() -> last.get("table").head().version() == committed);
            }
            Files.writeString(folder.resolve("b.csv"), "2");
            await().untilAsserted(
                            () -> assertThat(last.get("folder").changedFiles()).containsExactly("deep/b.csv"));
            Path later = Files.createDirectory(folder.resolve("later"));
            Files.delete(folder.resolve("a.csv"));
            await().untilAsserted(
                            () -> assertThat(last.get("folder").changedFiles()).containsExactly("deep/a.csv"));
            Files.writeString(later.resolve("c.csv"), "3");
            await().untilAsserted(
                            () -> assertThat(last.get("folder").changedFiles()).containsExactly("deep/later/c.csv"));
        }
    }
}
