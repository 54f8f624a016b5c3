package io.lakeviews.engine.scan;

import io.lakeviews.engine.spark.Limits;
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

/**
 * The rows of one read that were found in the {@link ColumnCache}.
 *
 * @param missing the parts that must still be read from their files
 */
record CachedRows(ScanColumns columns, List<Hit> hits, List<SliceReader.Part> missing) {
    record Hit(SliceReader.Part part, List<PackedColumn> data, BitSet rows) {}

    /** Finds none if they would be too many for the driver: those are better left to Spark's tasks. */
    static CachedRows find(
            ColumnCache cache, Limits limits, Path table, List<SliceReader.Part> parts, ScanColumns columns) {
        CachedRows none = new CachedRows(columns, List.of(), parts);
        List<StructField> fields = columns.dataFields();
        if (!cache.canHold(fields)) {
            return none;
        }
        Map<Integer, ValueSet> lookups = columns.dataLookups();
        List<Hit> hits = new ArrayList<>();
        List<SliceReader.Part> missing = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (SliceReader.Part part : parts) {
            Slice slice = part.slice();
            Optional<List<PackedColumn>> held =
                    lookups.isEmpty() && (slice.only() == null || slice.rows() > limits.localRows())
                            ? Optional.empty()
                            : cache.columns(table, slice.file(), fields);
            if (held.isEmpty()) {
                missing.add(part);
                continue;
            }
            BitSet matching = matching(table.toString(), slice, held.get(), lookups);
            hits.add(new Hit(part, held.get(), matching));
            rows += matching.cardinality();
            bytes += matching.cardinality()
                    * held.get().stream().mapToLong(PackedColumn::widestValue).sum();
            if (rows > limits.localRows() || bytes > Limits.LOCAL_BYTES) {
                return none;
            }
        }
        return new CachedRows(columns, hits, missing);
    }

    /** With the columns in the order of the request, and then each row's position if it is wanted. */
    List<InternalRow> rows(boolean positions) {
        return hits.stream().flatMap(hit -> rows(hit, positions)).toList();
    }

    private Stream<InternalRow> rows(Hit hit, boolean positions) {
        List<IntFunction<@Nullable Object>> all = new ArrayList<>();
        hit.data().forEach(column -> all.add(column::get));
        List<StructField> partition = columns.partitionFields();
        for (int i = 0; i < partition.size(); i++) {
            Object value = hit.part().partition().get(i, partition.get(i).dataType());
            all.add(row -> value);
        }
        List<IntFunction<@Nullable Object>> wanted = new ArrayList<>();
        columns.order(hit.data().size()).forEach(place -> wanted.add(all.get(place)));
        if (positions) {
            wanted.add(hit.part().slice()::position);
        }
        return hit.rows().stream().mapToObj(row -> {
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
