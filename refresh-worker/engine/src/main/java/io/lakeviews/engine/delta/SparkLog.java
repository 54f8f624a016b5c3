package io.lakeviews.engine.delta;

import static java.util.stream.Collectors.toMap;

import io.lakeviews.engine.spark.Scala;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import scala.Option;

/** What only delta-spark can tell of a log. Each call runs Spark jobs, so it takes far longer than {@link KernelLog}. */
public final class SparkLog {
    private SparkLog() {}

    static TableState load(Path table, long version, String stamp, String commit) {
        Snapshot snapshot = open(table).getSnapshotAt(version, Option.empty(), Option.empty(), false);
        return new TableState(
                table,
                version,
                stamp,
                commit,
                snapshot.metadata(),
                snapshot.protocol(),
                DataFile.byKey(
                        table,
                        snapshot.allFiles().collectAsList().stream()
                                .map(LogEntry::added)
                                .toList()),
                Scala.list(snapshot.domainMetadata()).stream()
                        .collect(toMap(DomainMetadata::domain, DomainMetadata::configuration)));
    }

    /** The files of the latest version, and those that were removed since that time. */
    public static List<DataFile> neededSince(Path table, Instant since) {
        Snapshot snapshot = open(table).unsafeVolatileSnapshot();
        return Stream.concat(
                        snapshot.allFiles().collectAsList().stream().map(LogEntry::added),
                        snapshot.tombstones().collectAsList().stream()
                                .filter(remove -> remove.delTimestamp() >= since.toEpochMilli())
                                .map(LogEntry::removed))
                .toList();
    }

    /** Deletes the commits that have outlived the table's retention and lie before a checkpoint. */
    public static void cleanUp(Path table) {
        DeltaLog log = open(table);
        log.doLogCleanup(log.unsafeVolatileSnapshot(), Option.empty());
    }

    /** Makes delta-spark read the log anew. It keeps one for each path, and does not always notice that it was replaced. */
    public static void forget(Path table) {
        DeltaLog.invalidateCache(SparkSession.active(), new org.apache.hadoop.fs.Path(table.toString()));
    }

    private static DeltaLog open(Path table) {
        forget(table);
        return DeltaLog.forTable(SparkSession.active(), table.toString());
    }
}
