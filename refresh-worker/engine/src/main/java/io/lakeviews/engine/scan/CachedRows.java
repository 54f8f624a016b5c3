package io.lakeviews.engine.scan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** The rows that a scan wants of one file, found in the {@link ColumnCache}. */
final class CachedRows {
    /** More rows, or more bytes, are better left to Spark's tasks. */
    private static final int MAX_ROWS = 200_000;

    private static final long MAX_BYTES = 64 << 20;

    private final SliceReader.Part part;
    private final List<PackedColumn> columns;
    private final BitSet rows;

    private CachedRows(SliceReader.Part part, List<PackedColumn> columns, BitSet rows) {
        this.part = part;
        this.columns = columns;
        this.rows = rows;
    }

    /**
     * For each part that the cache can serve; none if they would give too much.
     *
     * @param lookups by position in {@code fields}
     */
    static List<CachedRows> find(
            ColumnCache cache,
            Path table,
            List<SliceReader.Part> parts,
            List<StructField> fields,
            Map<Integer, ValueSet> lookups) {
        List<CachedRows> found = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (SliceReader.Part part : parts) {
            Slice slice = part.slice();
            Optional<List<PackedColumn>> held = lookups.isEmpty() && (slice.only() == null || slice.rows() > MAX_ROWS)
                    ? Optional.empty()
                    : cache.columns(table, slice.file(), fields);
            if (held.isPresent()) {
                BitSet matching = matching(table.toString(), slice, held.get(), lookups);
                found.add(new CachedRows(part, held.get(), matching));
                rows += matching.cardinality();
                bytes += matching.cardinality()
                        * held.get().stream()
                                .mapToLong(PackedColumn::widestValue)
                                .sum();
                if (rows > MAX_ROWS || bytes > MAX_BYTES) {
                    return List.of();
                }
            }
        }
        return found;
    }

    SliceReader.Part part() {
        return part;
    }

    /** @param order for each wanted value, its place among the file's columns, the partition's, and the position */
    Stream<InternalRow> rows(List<Integer> order, List<StructField> partition) {
        List<IntFunction<@Nullable Object>> all = new ArrayList<>();
        columns.forEach(column -> all.add(column::get));
        for (int i = 0; i < partition.size(); i++) {
            Object value = part.partition().get(i, partition.get(i).dataType());
            all.add(row -> value);
        }
        all.add(part.slice()::position);
        List<IntFunction<@Nullable Object>> wanted =
                order.stream().map(all::get).toList();
        return rows.stream().mapToObj(row -> {
            InternalRow values = new GenericInternalRow(wanted.size());
            for (int i = 0; i < wanted.size(); i++) {
                values.update(i, wanted.get(i).apply(row));
            }
            return values;
        });
    }

    private static BitSet matching(
            String table, Slice slice, List<PackedColumn> columns, Map<Integer, ValueSet> lookups) {
        BitSet rows = new BitSet();
        if (slice.only() == null) {
            rows.set(0, columns.get(0).rows());
        } else {
            Arrays.stream(slice.listed(table).toArray())
                    .mapToInt(Math::toIntExact)
                    .forEach(rows::set);
        }
        for (Map.Entry<Integer, ValueSet> lookup : lookups.entrySet()) {
            rows = columns.get(lookup.getKey()).retain(rows, lookup.getValue());
        }
        if (slice.only() == null && slice.file().deleted() != null && !rows.isEmpty()) {
            LongPredicate holds = slice.holds(table);
            for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
                rows.set(row, holds.test(row));
            }
        }
        return rows;
    }
}
