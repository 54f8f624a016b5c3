package io.lakeviews.engine.write;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.DeltaLog;
import scala.Option;

/** Compacts and checkpoints the tables that we write. */
public final class Upkeep {
    private static final int COMMITS_PER_CHECKPOINT = 50;
    /** So many files of about one size are merged; each row is then rewritten only a few times. */
    private static final int FAN_IN = 10;

    private static final long SMALL_ROWS = 5000;

    private final DeltaTables tables;
    private final TableEditor editor;

    public Upkeep(DeltaTables tables, TableEditor editor) {
        this.tables = tables;
        this.editor = editor;
    }

    /** The files worth rewriting: many of one size in one partition, and those that are mostly deleted rows. */
    static List<DataFile> worthRewriting(List<DataFile> files) {
        Stream<DataFile> crowded = files.stream()
                .filter(file -> file.size() < RowWriter.FILE_BYTES / FAN_IN)
                .collect(groupingBy(
                        file -> List.of(file.partition(), (int)
                                Math.log10((double) Math.max(SMALL_ROWS, file.liveRows()) / SMALL_ROWS * 2)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .filter(alike -> alike.size() >= FAN_IN)
                .flatMap(List::stream);
        return Stream.concat(
                        crowded,
                        files.stream().filter(file -> file.deletedRows() > Math.max(SMALL_ROWS, file.liveRows())))
                .distinct()
                .toList();
    }

    public FileChange compact(Stored.Table table) {
        List<DataFile> files = worthRewriting(table.files());
        return files.isEmpty() ? FileChange.NONE : FileChange.replacing(files, editor.rewrite(table.layout(), files));
    }

    public void compactAndCheckpoint(TableState table) {
        FileChange change = compact(
                new Stored.Table(table.layout(), List.copyOf(table.files().values())));
        checkpointIfDue(
                change.isEmpty()
                        ? table
                        : tables.commit(new Commit(table.root(), Optional.of(table), "OPTIMIZE").rearrange(change))
                                .orElse(table));
    }

    public boolean checkpointIfDue(TableState table) {
        Path pointer = DeltaLogFiles.log(table.root()).resolve("_last_checkpoint");
        boolean due = table.version()
                >= COMMITS_PER_CHECKPOINT
                        + (Files.exists(pointer)
                                ? Json.read(Disk.unchecked(() -> Files.readString(pointer)), JsonNode.class)
                                        .path("version")
                                        .asLong()
                                : 0);
        if (due) {
            tables.checkpoint(table);
        }
        return due;
    }

    /** Whether a commit since that version has outlived the table's retention, and is still there to be read. */
    public static boolean vacuumWouldLose(TableState table, TableVersion version) {
        if (!version.tableId().equals(table.metadata().id())) {
            return false;
        }
        Path next = DeltaLogFiles.commit(table.root(), version.version() + 1);
        long retention = Math.min(
                DeltaLog.tombstoneRetentionMillis(table.metadata()),
                DeltaConfigs.getMilliSeconds(DeltaConfigs.LOG_RETENTION().fromMetaData(table.metadata())));
        return Files.exists(next) && Disk.modified(next).plusMillis(retention).isBefore(Instant.now());
    }

    public static void vacuum(SparkSession session, TableState table) {
        io.delta.tables.DeltaTable.forPath(session, table.root().toString()).vacuum();
        DeltaLog log = DeltaLog.forTable(session, table.root().toString());
        log.doLogCleanup(log.unsafeVolatileSnapshot(), Option.empty());
    }
}
