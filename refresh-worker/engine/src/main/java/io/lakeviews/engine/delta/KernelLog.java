package io.lakeviews.engine.delta;

import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CheckpointAlreadyExistsException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.spark.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import scala.Option;

/** Replays and checkpoints logs with Delta Kernel, which starts no Spark job. */
final class KernelLog {
    private final Engine kernel;

    KernelLog(Configuration hadoop) {
        this.kernel = DefaultEngine.create(hadoop);
    }

    TableState load(Path table, long version, String stamp, String commit) {
        try {
            SnapshotImpl snapshot = snapshot(table, version);
            Map<String, String> domains = new HashMap<>();
            snapshot.getActiveDomainMetadataMap()
                    .forEach((name, domain) -> domains.put(name, domain.getConfiguration()));
            return new TableState(
                    table,
                    version,
                    stamp,
                    commit,
                    metadata(snapshot),
                    protocol(snapshot),
                    DataFile.byKey(table, files(snapshot)),
                    domains);
        } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
            throw new LakeviewsException(
                    ViewError.UNSUPPORTED_TABLE_FEATURE, table.getFileName() + " cannot be read: " + e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            if (!isCatalogManaged(table, version)) {
                throw e;
            }
            throw new LakeviewsException(
                    ViewError.UNSUPPORTED_TABLE_FEATURE,
                    table.getFileName()
                            + " has the Delta feature catalogManaged: another catalog knows its latest commits, so it cannot be used from its folder. Copy it to an ordinary Delta table.",
                    e);
        } catch (KernelException e) {
            throw new HistoryUnavailableException(table, version, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void checkpoint(Path table, long version) {
        try {
            snapshot(table, version).writeCheckpoint(kernel);
        } catch (CheckpointAlreadyExistsException e) {
            // Another worker wrote the same content.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SnapshotImpl snapshot(Path table, long version) {
        return (SnapshotImpl)
                TableManager.loadSnapshot(table.toString()).atVersion(version).build(kernel);
    }

    /** Kernel takes a catalog's version for such a table, and for no other. */
    private boolean isCatalogManaged(Path table, long version) {
        try {
            TableManager.loadSnapshot(table.toString())
                    .atVersion(version)
                    .withMaxCatalogVersion(version)
                    .build(kernel);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private List<DataFile> files(SnapshotImpl snapshot) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterator<FilteredColumnarBatch> batches =
                ((ScanImpl) snapshot.getScanBuilder().build()).getScanFiles(kernel, true)) {
            while (batches.hasNext()) {
                try (CloseableIterator<Row> rows = batches.next().getRows()) {
                    rows.forEachRemaining(row -> {
                        AddFile add = new AddFile(row.getStruct(row.getSchema().indexOf("add")));
                        DataFile.DeletedRows deleted = add.getDeletionVector()
                                .map(dv -> new DataFile.DeletedRows(
                                        dv.getStorageType(),
                                        dv.getPathOrInlineDv(),
                                        dv.getOffset().orElse(null),
                                        dv.getSizeInBytes(),
                                        dv.getCardinality()))
                                .orElse(null);
                        files.add(new DataFile(
                                add.getPath(),
                                VectorUtils.toJavaMap(add.getPartitionValues()),
                                add.getSize(),
                                add.getModificationTime(),
                                add.getStatsJson().orElse(null),
                                deleted));
                    });
                }
            }
        }
        return files;
    }

    private static Metadata metadata(SnapshotImpl snapshot) {
        var metadata = snapshot.getMetadata();
        return new Metadata(
                metadata.getId(),
                metadata.getName().orElse(null),
                metadata.getDescription().orElse(null),
                TableMetadata.PARQUET,
                metadata.getSchemaString(),
                Scala.seq(VectorUtils.<String>toJavaList(metadata.getPartitionColumns())),
                Scala.scalaMap(metadata.getConfiguration()),
                Option.apply(metadata.getCreatedTime().orElse(null)));
    }

    private static Protocol protocol(SnapshotImpl snapshot) {
        var protocol = snapshot.getProtocol();
        return new Protocol(
                protocol.getMinReaderVersion(),
                protocol.getMinWriterVersion(),
                Option.when(
                        protocol.supportsReaderFeatures(),
                        () -> Scala.<String>seq(protocol.getReaderFeatures()).toSet()),
                Option.when(
                        protocol.supportsWriterFeatures(),
                        () -> Scala.<String>seq(protocol.getWriterFeatures()).toSet()));
    }
}
