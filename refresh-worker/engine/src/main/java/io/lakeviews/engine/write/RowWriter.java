package io.lakeviews.engine.write;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.spark.Cancellation;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Places;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Writes rows to new Parquet files, in the driver or in a task. Rows of one partition must come together. */
public final class RowWriter implements AutoCloseable {
    /** Files of this size let statistics skip most of a large table. */
    public static final long FILE_BYTES = 48 << 20;

    private static final long ROW_GROUP_BYTES = 16 << 20;
    private static final int SIZE_CHECK_ROWS = 8192;
    private static final Pattern NAME = Pattern.compile("part-(\\p{XDigit}{12})_.*\\.parquet");

    /**
     * Where and how to write. Rows start with the layout's columns.
     *
     * @param folder under the root; empty or ending in a slash
     * @param attempt goes into the files' names
     * @param data the columns that files hold, by physical name
     */
    public record Spec(
            String root,
            String folder,
            String attempt,
            StructType data,
            List<Integer> dataOrdinals,
            StructType partition,
            List<Integer> partitionOrdinals)
            implements Serializable {
        public static Spec of(Layout layout, String folder, String attempt) {
            StructField[] fields = layout.schema().fields();
            List<Integer> data = IntStream.range(0, fields.length)
                    .filter(i -> !layout.isPartition(fields[i]))
                    .boxed()
                    .toList();
            List<Integer> partition = layout.partitionColumns().stream()
                    .map(layout.schema()::fieldIndex)
                    .toList();
            return new Spec(
                    layout.root().toString(),
                    folder,
                    attempt,
                    physical(layout, data),
                    data,
                    physical(layout, partition),
                    partition);
        }

        private static StructType physical(Layout layout, List<Integer> ordinals) {
            return DataTypes.createStructType(ordinals.stream()
                    .map(i -> layout.forWriting(layout.schema().apply(i)))
                    .toList());
        }
    }

    private static final class Builder extends ParquetWriter.Builder<InternalRow, Builder> {
        Builder(Path file) {
            super(new LocalOutputFile(file));
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // Parquet still requires this overload.
        protected WriteSupport<InternalRow> getWriteSupport(Configuration configuration) {
            return new ParquetWriteSupport();
        }
    }

    private final Spec spec;
    private final Path root;
    private final ProjectingInternalRow dataRow;

    private final List<Expression> partitionTexts = new ArrayList<>();
    private final List<DataFile> written = new ArrayList<>();
    private Map<String, @Nullable String> partition = Map.of();
    private @Nullable ParquetWriter<InternalRow> file;
    private @Nullable InternalRow partitionRow;
    private String path = "";
    private long rows;

    public RowWriter(Spec spec) {
        this.spec = spec;
        this.root = Places.of(spec.root());
        this.dataRow = new ProjectingInternalRow(
                spec.data(), Scala.<Object>seq(spec.dataOrdinals()).toIndexedSeq());

        for (int i = 0; i < spec.partition().length(); i++) {
            partitionTexts.add(Expressions.cast(
                    new BoundReference(
                            spec.partitionOrdinals().get(i),
                            spec.partition().apply(i).dataType(),
                            true),
                    DataTypes.StringType));
        }
    }

    /** Empty for a file that another writer made. */
    static Optional<String> attemptOf(Path file) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    public void write(InternalRow row) {
        try {
            if (file == null
                    || startsPartition(row)
                    || (++rows % SIZE_CHECK_ROWS == 0 && file.getDataSize() > FILE_BYTES)) {
                Cancellation.check();
                closeFile();
                file = open(row);
            }
            dataRow.project(row);
            file.write(row.numFields() == spec.dataOrdinals().size() ? row : dataRow);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files, which are then on disk. */
    public List<DataFile> finish() {
        return Disk.unchecked(() -> {
            closeFile();
            return written;
        });
    }

    /** Discards the files unless they were finished. */
    @Override
    public void close() {
        if (file != null) {
            org.apache.commons.io.IOUtils.closeQuietly(file);
            Disk.deleteQuietly(root.resolve(path));
            written.forEach(done -> Disk.deleteQuietly(done.location(root)));
        }
    }

    private boolean startsPartition(InternalRow row) {
        for (int i = 0; partitionRow != null && i < partitionTexts.size(); i++) {
            int ordinal = spec.partitionOrdinals().get(i);
            DataType type = spec.partition().apply(i).dataType();
            if (!Objects.deepEquals(row.get(ordinal, type), partitionRow.get(ordinal, type))) {
                return true;
            }
        }
        return false;
    }

    private ParquetWriter<InternalRow> open(InternalRow row) throws IOException {
        partitionRow = row.copy();
        partition = new LinkedHashMap<>();
        StringBuilder folder = new StringBuilder(spec.folder());
        for (int i = 0; i < partitionTexts.size(); i++) {
            String name = spec.partition().apply(i).name();
            String text = Objects.toString(partitionTexts.get(i).eval(row), "");
            boolean instant = spec.partition().apply(i).dataType() instanceof TimestampType;
            partition.put(name, text.isEmpty() ? null : instant ? text.replace(' ', 'T') + "Z" : text);
            // The log holds the value. The folder only shows it, so it may be cut to what a disk accepts.
            folder.append(com.google.common.base.Ascii.truncate(
                            ExternalCatalogUtils.getPartitionPathString(name, text)
                                    .replaceAll("[^ -~]", "_"),
                            200,
                            ""))
                    .append('/');
        }
        path = folder + "part-" + spec.attempt() + "_" + UUID.randomUUID() + ".snappy.parquet";
        Path location = root.resolve(path);
        // A late attempt must not bring the folder of a dropped view back.
        if (!folder.isEmpty() && !Places.isRemote(root) && Files.isDirectory(root)) {
            Disk.createFolder(root.resolve(folder.toString()));
        }
        Configuration settings = new Configuration(false);
        settings.set(ParquetWriteSupport.SPARK_ROW_SCHEMA(), spec.data().json());
        settings.set(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), "false");
        settings.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
        settings.set(SQLConf.PARQUET_FIELD_ID_WRITE_ENABLED().key(), "true");
        settings.set(SQLConf.PARQUET_ANNOTATE_VARIANT_LOGICAL_TYPE().key(), "false");
        return new Builder(location)
                .withConf(settings)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withSizeStatisticsEnabled(false)
                .build();
    }

    private void closeFile() throws IOException {
        if (file == null) {
            return;
        }
        file.close();
        Path location = root.resolve(path);
        if (!Places.isRemote(root)) {
            try (FileChannel channel = FileChannel.open(location, StandardOpenOption.WRITE)) {
                channel.force(false);
            }
        }
        String uri = new org.apache.hadoop.fs.Path("./" + path).toUri().toString();
        written.add(new DataFile(
                uri,
                partition,
                Files.size(location),
                System.currentTimeMillis(),
                FooterStats.json(file.getFooter(), spec.data()),
                null));
        file = null;
    }
}
