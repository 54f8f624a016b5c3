package io.lakeviews.engine.scan;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a file: those that its deletion vector leaves, and of them only those in {@code only} if that is given.
 *
 * @param number stands for the file in row positions
 */
public record Slice(DataFile file, DataFile.@Nullable DeletedRows only, int number) implements Serializable {
    private static final int ROW_BITS = 40;

    public static List<Slice> whole(Collection<DataFile> files) {
        return numbered(files, 0);
    }

    public static List<Slice> numbered(Collection<DataFile> files, int first) {
        List<Slice> slices = new ArrayList<>(files.size());
        files.forEach(file -> slices.add(new Slice(file, null, first + slices.size())));
        return slices;
    }

    /** At least the rows that it holds, and usually exactly those. */
    public long rows() {
        return only == null ? file.liveRows() : Math.max(1, only.cardinality() - file.deletedRows());
    }

    /** Tells its rows by their index in the file. */
    LongPredicate holds(String table) {
        if (only != null) {
            return listed(table)::contains;
        }
        RoaringBitmapArray deleted = DeletionVectors.read(table, file.deleted());
        return row -> !deleted.contains(row);
    }

    /** Its rows, if {@code only} is given. */
    RoaringBitmapArray listed(String table) {
        RoaringBitmapArray rows = DeletionVectors.read(table, only);
        rows.andNot(DeletionVectors.read(table, file.deleted()));
        return rows;
    }

    long position(long row) {
        return ((long) number << ROW_BITS) | row;
    }

    public static int numberOf(long position) {
        return (int) (position >>> ROW_BITS);
    }

    public static long rowOf(long position) {
        return position & ((1L << ROW_BITS) - 1);
    }
}
