package io.lakeviews.engine.delta;

import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.spark.Scala;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * One version of a Delta table. Immutable.
 *
 * @param stamp of this version's commit file, which tells it from a table recreated at the same path
 * @param commit see {@link CommitId}
 * @param files by {@link DataFile#key}
 * @param domains the configuration of each metadata domain
 */
public record TableState(
        Path root,
        long version,
        String stamp,
        String commit,
        Metadata metadata,
        Protocol protocol,
        Map<String, DataFile> files,
        Map<String, String> domains) {
    /** A table that is only planned. */
    public static TableState empty(Path root, StructType schema) {
        return new TableState(
                root,
                -1,
                "",
                "",
                new Metadata(
                        "",
                        null,
                        null,
                        TableMetadata.PARQUET,
                        schema.json(),
                        Scala.seq(List.of()),
                        Scala.scalaMap(Map.of()),
                        Option.empty()),
                new Protocol(1, 1, Option.empty(), Option.empty()),
                Map.of(),
                Map.of());
    }

    public TableVersion at() {
        return new TableVersion(metadata.id(), version, commit);
    }

    public Layout layout() {
        return Layout.of(root, metadata);
    }

    public long rows() {
        return DataFile.liveRows(files.values());
    }

    public Map<String, String> properties() {
        return Scala.map(metadata.configuration());
    }

    TableState after(LogEntry entry) {
        Map<String, DataFile> nextFiles = new LinkedHashMap<>(files);
        entry.applyTo(root, nextFiles);
        Map<String, String> nextDomains = new HashMap<>(domains);
        for (DomainMetadata domain : entry.domains()) {
            nextDomains.compute(domain.domain(), (name, old) -> domain.removed() ? null : domain.configuration());
        }
        return new TableState(
                root,
                version + 1,
                entry.stamp(),
                entry.commit(),
                entry.metadata().orElse(metadata),
                entry.protocol().orElse(protocol),
                nextFiles,
                nextDomains);
    }
}
