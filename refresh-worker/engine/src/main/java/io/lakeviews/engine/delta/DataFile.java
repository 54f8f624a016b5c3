package io.lakeviews.engine.delta;

import io.lakeviews.lake.Places;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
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

    /** Whether its path leads to it from anywhere, and not from the table's folder. */
    boolean isAbsolute() {
        return path.startsWith("/")
                || (path.indexOf(':') >= 0 && URI.create(path).isAbsolute());
    }

    /** The same for each spelling of an absolute path, such as {@code /x/a} and {@code file:///x/a}. */
    public String key(Path table) {
        return isAbsolute() ? location(table).normalize().toString() : path;
    }

    /** Whether the same rows are hidden. Delta knows a vector by where it is stored. */
    boolean hasVectorOf(DataFile other) {
        if (deleted == null || other.deleted == null) {
            return Objects.equals(deleted, other.deleted);
        }
        return deleted.pathOrInlineDv().equals(other.deleted.pathOrInlineDv())
                && Objects.equals(deleted.offset(), other.deleted.offset());
    }

    static Map<String, DataFile> byKey(Path table, Collection<DataFile> files) {
        Map<String, DataFile> byKey = new LinkedHashMap<>();
        files.forEach(file -> byKey.put(file.key(table), file));
        return byKey;
    }

    public static long liveRows(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::liveRows).sum();
    }
}
