package io.lakeviews.engine.scan;

import static java.util.Objects.requireNonNull;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.spark.Cancellation;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.lake.Places;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads parts of files as Spark's column batches, and marks the rows that count. */
final class SliceReader implements PartitionReader<ColumnarBatch> {
    /** A range of a file's bytes; a row group belongs to the range that holds its middle. */
    record Part(Slice slice, InternalRow partition, long start, long length) implements Serializable {}

    record Task(List<Part> parts) implements InputPartition {}

    /**
     * What every task of a scan shares. A batch has the wanted columns, the position if asked for, and then the mark.
     *
     * @param columns where each wanted column stands in the Parquet reader's batch
     * @param rowIndex where the row's index in its file stands there, or -1
     * @param lookups by wanted column
     */
    record Factory(
            String root,
            scala.Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> parquet,
            List<Integer> columns,
            int rowIndex,
            boolean positions,
            Map<Integer, ValueSet> lookups)
            implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition task) {
            throw new UnsupportedOperationException("Files are read in batches");
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
            return new SliceReader(this, ((Task) task).parts().iterator());
        }

        @Override
        public boolean supportColumnarReads(InputPartition task) {
            return true;
        }
    }

    private final Factory scan;
    private final Iterator<Part> parts;
    private final OnHeapColumnVector marks = new OnHeapColumnVector(0, DataTypes.BooleanType);
    private final OnHeapColumnVector positions = new OnHeapColumnVector(0, DataTypes.LongType);
    private boolean[] keep = new boolean[0];
    private scala.collection.Iterator<?> batches = scala.collection.Iterator.empty();
    private @Nullable Slice slice;
    private @Nullable LongPredicate counts;
    private ColumnarBatch current = new ColumnarBatch(new ColumnVector[0]);

    private SliceReader(Factory scan, Iterator<Part> parts) {
        this.scan = scan;
        this.parts = parts;
    }

    @Override
    public boolean next() throws IOException {
        while (true) {
            while (batches.hasNext()) {
                Cancellation.check();
                if (mark((ColumnarBatch) batches.next())) {
                    return true;
                }
            }
            close();
            if (!parts.hasNext()) {
                return false;
            }
            open(parts.next());
        }
    }

    @Override
    public ColumnarBatch get() {
        return current;
    }

    @Override
    public void close() throws IOException {
        if (batches instanceof Closeable open) {
            open.close();
        }
        InputFileBlockHolder.unset();
        batches = scala.collection.Iterator.empty();
    }

    private void open(Part part) {
        slice = part.slice();
        DataFile file = slice.file();
        counts = slice.only() == null && file.deleted() == null ? null : slice.holds(scan.root());
        SparkPath path = SparkPath.fromPath(Places.forHadoop(file.location(Places.of(scan.root()))));
        // For input_file_name().
        InputFileBlockHolder.set(
                new org.apache.hadoop.fs.Path(path.toPath().toString()).toUri().toString(),
                part.start(),
                part.length());
        batches = scan.parquet()
                .apply(new PartitionedFile(
                        part.partition(),
                        path,
                        part.start(),
                        part.length(),
                        new String[0],
                        file.modified(),
                        file.size(),
                        Scala.scalaMap(Map.of())));
    }

    /** False if no row of the batch counts. */
    private boolean mark(ColumnarBatch batch) {
        int rows = batch.numRows();
        keep = keep.length < rows ? new boolean[rows] : keep;
        Arrays.fill(keep, true);
        List<ColumnVector> columns = new ArrayList<>();
        scan.columns().forEach(index -> columns.add(batch.column(index)));
        scan.lookups().forEach((index, values) -> values.retain(columns.get(index), rows, keep));
        marks.reserve(rows);
        positions.reserve(scan.positions() ? rows : 0);
        boolean any = false;
        for (int row = 0; row < rows; row++) {
            boolean kept = keep[row]
                    && (counts == null
                            || counts.test(batch.column(scan.rowIndex()).getLong(row)));
            marks.putBoolean(row, kept);
            if (kept && scan.positions()) {
                positions.putLong(
                        row,
                        requireNonNull(slice)
                                .position(batch.column(scan.rowIndex()).getLong(row)));
            }
            any |= kept;
        }
        if (scan.positions()) {
            columns.add(positions);
        }
        columns.add(marks);
        current = new ColumnarBatch(columns.toArray(ColumnVector[]::new), rows);
        return any;
    }
}
