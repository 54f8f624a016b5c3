package io.lakeviews.engine.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** The leaf through which Spark reads a fixed list of files. */
public final class SliceScan implements Table, Batch, SupportsReportStatistics {
    private static final long MIN_TASK_BYTES = 2 << 20;
    private static final long MAX_TASK_BYTES = 128 << 20;
    private static final long OPEN_COST_BYTES = 128 << 10;
    private static final int USUAL_COMPRESSION = 2;

    private final StructType schema;
    private final List<SliceReader.Part> files;
    private final SliceReader.Factory reader;
    private final int cores;
    private final long rowsOpened;
    private final long rowsExpected;

    SliceScan(
            StructType schema,
            List<SliceReader.Part> files,
            SliceReader.Factory reader,
            int cores,
            long rowsOpened,
            long rowsExpected) {
        this.schema = schema;
        this.files = files;
        this.reader = reader;
        this.cores = cores;
        this.rowsOpened = rowsOpened;
        this.rowsExpected = rowsExpected;
    }

    /** The rows of the files that it opens. */
    public long rowsOpened() {
        return rowsOpened;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        long bytes = files.stream()
                .mapToLong(part -> part.length() + OPEN_COST_BYTES)
                .sum();
        long tasks = cores * Math.max(1, (bytes + cores * MAX_TASK_BYTES - 1) / (cores * MAX_TASK_BYTES));
        long taskBytes = Math.max(MIN_TASK_BYTES, bytes / tasks + 1);
        List<InputPartition> planned = new ArrayList<>();
        List<SliceReader.Part> parts = new ArrayList<>();
        long room = taskBytes;
        // Files stay in order, so that rows with neighbouring keys stay together in what is written from them.
        for (SliceReader.Part file : files) {
            room -= OPEN_COST_BYTES;
            for (long start = 0; start < file.length(); ) {
                long length = Math.min(file.length() - start, Math.max(room, MIN_TASK_BYTES));
                parts.add(new SliceReader.Part(file.slice(), file.partition(), start, length));
                start += length;
                room -= length;
                if (room <= 0) {
                    planned.add(new SliceReader.Task(parts));
                    parts = new ArrayList<>();
                    room = taskBytes;
                }
            }
        }
        if (!parts.isEmpty()) {
            planned.add(new SliceReader.Task(parts));
        }
        return planned.toArray(InputPartition[]::new);
    }

    @Override
    public Statistics estimateStatistics() {
        return new Statistics() {
            @Override
            public OptionalLong sizeInBytes() {
                return OptionalLong.of(1 + rowsExpected * rowBytes());
            }

            @Override
            public OptionalLong numRows() {
                return OptionalLong.of(rowsExpected);
            }
        };
    }

    /** Spark takes any text for 20 bytes, and would then broadcast a table of documents. */
    private long rowBytes() {
        long stored = files.stream().mapToLong(SliceReader.Part::length).sum() / Math.max(1, rowsOpened);
        return Arrays.stream(schema.fields()).allMatch(field -> UnsafeRow.isMutable(field.dataType()))
                ? schema.defaultSize()
                : Math.max(schema.defaultSize(), USUAL_COMPRESSION * stored);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return reader;
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public StructType readSchema() {
        return schema;
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Column[] columns() {
        return org.apache.spark.sql.connector.catalog.CatalogV2Util.structTypeToV2Columns(schema);
    }

    @Override
    public String name() {
        return "files";
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }
}
