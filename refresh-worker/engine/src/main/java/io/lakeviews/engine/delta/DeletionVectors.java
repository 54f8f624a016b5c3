package io.lakeviews.engine.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.Places;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor$;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArrayFormat$;
import org.apache.spark.sql.delta.deletionvectors.StoredBitmap;
import org.apache.spark.sql.delta.storage.dv.HadoopFileSystemDVStore;
import org.apache.spark.sql.delta.util.PathWithFileSystem;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads and writes Delta's deletion vectors. */
public final class DeletionVectors {
    private DeletionVectors() {}

    /** A set of its own that the caller may change; empty if the file has no vector. */
    public static RoaringBitmapArray read(String table, DataFile.@Nullable DeletedRows rows) {
        return rows == null
                ? new RoaringBitmapArray()
                : StoredBitmap.create(toDelta(rows), Places.forHadoop(Places.of(table)))
                        .load(new HadoopFileSystemDVStore(LocalDisk.hadoop()));
    }

    /** Gives each file the vector beside it. One new file holds them all. */
    public static List<DataFile> write(Path table, Map<DataFile, RoaringBitmapArray> vectors) {
        if (vectors.isEmpty()) {
            return List.of();
        }
        UUID id = UUID.randomUUID();
        var path = DeletionVectorDescriptor$.MODULE$.assembleDeletionVectorPath(Places.forHadoop(table), id, "");
        List<DataFile> files = new ArrayList<>();
        var writer = new HadoopFileSystemDVStore(LocalDisk.hadoop())
                .createWriter(PathWithFileSystem.withConf(path, LocalDisk.hadoop()));
        try (Closeable open = writer) {
            vectors.forEach((file, rows) -> {
                var range = writer.write(rows.serializeAsByteArray(RoaringBitmapArrayFormat$.MODULE$.Portable()));
                var descriptor = DeletionVectorDescriptor$.MODULE$.onDiskWithRelativePath(
                        id, "", range.length(), rows.cardinality(), Option.apply(range.offset()), Option.empty());
                files.add(new DataFile(
                        file.path(),
                        file.partition(),
                        file.size(),
                        file.modified(),
                        withLooseBounds(file.stats()),
                        fromDelta(descriptor)));
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    public static Optional<Path> location(Path table, DataFile file) {
        return Optional.ofNullable(file.deleted())
                .map(DeletionVectors::toDelta)
                .filter(DeletionVectorDescriptor::isOnDisk)
                .map(stored ->
                        Places.of(stored.absolutePath(Places.forHadoop(table)).toUri()));
    }

    static DataFile.@Nullable DeletedRows fromDelta(@Nullable DeletionVectorDescriptor vector) {
        return vector == null
                ? null
                : new DataFile.DeletedRows(
                        vector.storageType(),
                        vector.pathOrInlineDv(),
                        vector.offset().isEmpty()
                                ? null
                                : ((Number) vector.offset().get()).intValue(),
                        vector.sizeInBytes(),
                        vector.cardinality());
    }

    private static DeletionVectorDescriptor toDelta(DataFile.DeletedRows rows) {
        return new DeletionVectorDescriptor(
                rows.storageType(),
                rows.pathOrInlineDv(),
                Option.apply(rows.offset()),
                rows.sizeInBytes(),
                rows.cardinality(),
                Option.empty());
    }

    /** The row with the least or greatest value may be among the deleted. */
    private static @Nullable String withLooseBounds(@Nullable String stats) {
        return stats == null
                ? null
                : Json.read(stats, ObjectNode.class).put("tightBounds", false).toString();
    }
}
