package io.lakeviews.engine.write;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import io.lakeviews.engine.delta.SparkLog;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Places;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.DeltaLog;

/**
 * Deletes the files that no version within a table's retention needs. Delta's own VACUUM would refuse a table with a
 * collated column, and its two commits would wake every reader.
 */
public final class Vacuum {
    private Vacuum() {}

    /** For how long the table keeps what was deleted from it. */
    public static Duration retention(TableState table) {
        return Duration.ofMillis(DeltaLog.tombstoneRetentionMillis(table.metadata()));
    }

    /** Whether a commit since that version has outlived the table's retention, and is still there to be read. */
    public static boolean wouldLose(TableState table, TableVersion version) {
        if (!version.tableId().equals(table.metadata().id())) {
            return false;
        }
        Instant next = Disk.modified(DeltaLogFiles.commit(table.root(), version.version() + 1));
        long retention = Math.min(
                retention(table).toMillis(),
                DeltaConfigs.getMilliSeconds(DeltaConfigs.LOG_RETENTION().fromMetaData(table.metadata())));
        return !next.equals(Instant.EPOCH) && next.plusMillis(retention).isBefore(Instant.now());
    }

    public static void run(TableState table) {
        Instant since = Instant.now().minus(retention(table));
        Set<String> live = names(table.root(), table.files().values());
        // It takes Spark jobs, and most tables have no old file but live ones.
        Supplier<Set<String>> recent =
                Suppliers.memoize(() -> names(table.root(), SparkLog.neededSince(table.root(), since)));
        org.apache.hadoop.fs.Path root = Places.forHadoop(table.root());
        Disk.unchecked(() -> sweep(
                root.getFileSystem(LocalDisk.hadoop()),
                root,
                since.toEpochMilli(),
                name -> live.contains(name) || recent.get().contains(name)));
        if (Disk.isFile(Upkeep.checkpointPointer(table))) {
            SparkLog.cleanUp(table.root());
        }
    }

    /** Files are told by name alone, so that no spelling of a folder can make a needed one look unknown. */
    private static Set<String> names(Path table, Collection<DataFile> files) {
        return files.stream()
                .flatMap(file ->
                        Stream.concat(Stream.of(file.location(table)), DeletionVectors.location(table, file).stream()))
                .map(file -> file.getFileName().toString())
                .collect(toSet());
    }

    /** Whether the folder was empty. A partition's folder goes too, since its name shows a value. */
    private static boolean sweep(
            org.apache.hadoop.fs.FileSystem storage,
            org.apache.hadoop.fs.Path folder,
            long since,
            Predicate<String> needed)
            throws IOException {
        FileStatus[] children = storage.listStatus(folder);
        for (FileStatus child : children) {
            String name = child.getPath().getName();
            boolean old = child.getModificationTime() < since;
            if (holdsRows(name)
                    && (child.isDirectory()
                            ? sweep(storage, child.getPath(), since, needed) && old
                            : old && !needed.test(name))) {
                storage.delete(child.getPath(), false);
            }
        }
        return children.length == 0;
    }

    private static boolean holdsRows(String name) {
        return !(name.startsWith("_") || name.startsWith(".")) || name.equals("_change_data") || name.contains("=");
    }
}
