package io.lakeviews.engine.delta;

import io.lakeviews.lake.Places;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table, as a Delta log describes it.
 *
 * @param path a URI, usually relative to the table
 * @param partition by physical column name
 * @param stats Delta's statistics JSON
 * @param deleted its rows that do not count
 */
public record DataFile(
        String path,
        Map<String, @Nullable String> partition,
        long size,
        long modified,
        @Nullable String stats,
        @Nullable DeletedRows deleted)
        implements Serializable {
    /** The guess for a writer that records no row count. */
    private static final int BYTES_PER_ROW = 30;

    /** Where a deletion vector is stored. */
    public record DeletedRows(
            String storageType,
            String pathOrInlineDv,
            @Nullable Integer offset,
            int sizeInBytes,
            long cardinality) implements Serializable {}

    public DataFile withDeleted(@Nullable DeletedRows rows) {
        return new DataFile(path, partition, size, modified, stats, rows);
    }

    public FileStats statistics() {
        return FileStats.of(stats);
    }

    public long physicalRows() {
        return statistics().rows().orElse(size / BYTES_PER_ROW + 1);
    }

    public long deletedRows() {
        return deleted == null ? 0 : deleted.cardinality();
    }

    public long liveRows() {
        return physicalRows() - deletedRows();
    }

    public Path location(Path table) {
        URI uri = URI.create(path);
        return uri.isAbsolute() ? Places.of(uri) : table.resolve(uri.getPath());
    }

    public static long liveRows(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::liveRows).sum();
    }
}
