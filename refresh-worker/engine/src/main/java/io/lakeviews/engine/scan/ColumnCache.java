package io.lakeviews.engine.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.engine.delta.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the columns of large files in which refreshes have looked rows up. Parquet must decode a page to give one row of
 * it, so scattered keys would cost a scan each time. Files never change, so nothing here goes stale. Thread-safe.
 */
final class ColumnCache {
    private static final Logger LOG = LoggerFactory.getLogger(ColumnCache.class);

    /** A column used since then gives way to no other. Otherwise tables that do not fit would be read over and over. */
    private static final Duration IN_USE = Duration.ofMinutes(5);

    private static final int USUAL_BYTES_PER_VALUE = 4;

    /** Gives all rows of one column, deleted ones too. */
    interface Source {
        PartitionReader<ColumnarBatch> read(Path table, DataFile file, StructField column);
    }

    private record Key(Path table, String path, long size, long modified, StructField column) {}

    private final Source source;
    private final long capacity;
    private final long leastRows;
    private final Cache<Key, PackedColumn> held;
    private final Cache<Key, Boolean> declined =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();
    private final Map<Key, DataFile> missed = Collections.synchronizedMap(new LinkedHashMap<>());

    ColumnCache(Map<String, String> settings, Source source) {
        this.source = source;
        this.capacity = Runtime.getRuntime().maxMemory() / 100 * Long.parseLong(EngineSetting.CACHE_SHARE.in(settings));
        this.leastRows = Long.parseLong(EngineSetting.CACHE_FILE_ROWS.in(settings));
        this.held = Caffeine.newBuilder()
                .maximumWeight(capacity)
                .weigher((Key key, PackedColumn column) -> Ints.saturatedCast(column.bytes()))
                .expireAfterAccess(Duration.ofDays(1))
                // A refresh that needs the memory gets it.
                .softValues()
                .executor(Runnable::run)
                .build();
    }

    boolean canHold(List<StructField> columns) {
        return capacity > 0
                && !columns.isEmpty()
                && columns.stream()
                        .allMatch(column -> Coding.of(column.dataType()).isPresent());
    }

    /** For columns that it {@link #canHold}. Empty unless it holds them all; the others are noted for {@link #fill}. */
    Optional<List<PackedColumn>> columns(Path table, DataFile file, List<StructField> columns) {
        if (file.physicalRows() < leastRows) {
            return Optional.empty();
        }
        List<Key> keys = columns.stream()
                .map(column -> new Key(table, file.path(), file.size(), file.modified(), column))
                .toList();
        Map<Key, PackedColumn> found = held.getAllPresent(keys);
        if (found.keySet().containsAll(keys)) {
            return Optional.of(keys.stream().map(found::get).toList());
        }
        if (declined.getAllPresent(keys).isEmpty()) {
            keys.stream().filter(key -> !found.containsKey(key)).forEach(key -> missed.put(key, file));
        }
        return Optional.empty();
    }

    /** Reads the missed columns for which there is room. Call it from one thread. */
    void fill(BooleanSupplier stopping) {
        if (missed.isEmpty()) {
            return;
        }
        if (room() < capacity / 4) {
            var ages = held.policy().expireAfterAccess().orElseThrow();
            held.asMap()
                    .keySet()
                    .removeIf(key -> ages.ageOf(key).orElse(Duration.ZERO).compareTo(IN_USE) > 0);
        }
        while (!missed.isEmpty() && !stopping.getAsBoolean()) {
            Map.Entry<Key, DataFile> next;
            synchronized (missed) {
                Iterator<Map.Entry<Key, DataFile>> oldest = missed.entrySet().iterator();
                next = oldest.next();
                oldest.remove();
            }
            Key key = next.getKey();
            if (!held.asMap().containsKey(key) && next.getValue().physicalRows() * USUAL_BYTES_PER_VALUE < room()) {
                try {
                    read(key, next.getValue())
                            .ifPresentOrElse(column -> held.put(key, column), () -> declined.put(key, true));
                } catch (Exception | OutOfMemoryError e) { // Scala throws checked exceptions undeclared.
                    // The file may have been vacuumed since. If a refresh needs it, that refresh says so.
                    LOG.debug("Not caching {}", key, e);
                    declined.put(key, true);
                }
            }
        }
    }

    /** Empty if the column turns out too large. */
    private Optional<PackedColumn> read(Key key, DataFile file) throws IOException {
        long limit = Math.min(room(), capacity / 8);
        PackedColumn column =
                new PackedColumn(Coding.of(key.column().dataType()).orElseThrow());
        try (PartitionReader<ColumnarBatch> batches = source.read(key.table(), file, key.column())) {
            while (batches.next()) {
                column.append(batches.get().column(0), batches.get().numRows());
                if (column.bytes() > limit) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(column.finish());
    }

    private long room() {
        held.cleanUp();
        return capacity - held.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }
}
