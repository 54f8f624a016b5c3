package io.lakeviews.engine.files;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.write.RowWriter;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Parses CSV files into the rows of a landing table, and writes them. */
record CsvLoader(FileOptions options, ZoneId zone, StructType data, RowWriter.Spec target, Instant loadedAt)
        implements Serializable {
    /** {@code id} marks the file's rows. */
    record Load(SourceFile file, long id) implements Serializable {}

    List<DataFile> write(List<Load> loads) {
        try (RowWriter writer = new RowWriter(target)) {
            TextValues values = new TextValues(options, zone);
            loads.forEach(load -> write(load, values, writer));
            return writer.finish();
        }
    }

    private void write(Load load, TextValues values, RowWriter writer) {
        SourceFile file = load.file();
        List<String> keys =
                Arrays.stream(data.fieldNames()).map(ColumnProfile::key).toList();
        Set<String> pinnedNames = Arrays.stream(options.pinned().fieldNames())
                .map(ColumnProfile::key)
                .collect(toSet());
        int width = target.data().length();
        Object[] cells = new Object[width];
        cells[width - 3] = UTF8String.fromString(file.shown());
        cells[width - 2] = DateTimeUtils.instantToMicros(loadedAt);
        cells[width - 1] = load.id();
        file.folderValues().forEach((name, text) -> {
            int column = keys.indexOf(ColumnProfile.key(name));
            cells[column] =
                    text.isEmpty() ? null : values.read(text, data.apply(column).dataType(), true);
            if (!text.isEmpty() && cells[column] == null) {
                throw file.invalid(": " + misfit(text, column));
            }
        });
        GenericInternalRow row = new GenericInternalRow(cells);
        boolean keepsCorrupt = options.corruptColumn().isPresent();
        try (CsvFile csv = new CsvFile(file, options)) {
            int[] columns = IntStream.range(0, csv.names().size())
                    .map(i -> keys.indexOf(ColumnProfile.key(FileSurvey.name(csv.names(), i))))
                    .toArray();
            DataType[] types =
                    Arrays.stream(data.fields()).map(StructField::dataType).toArray(DataType[]::new);
            boolean[] pinned = com.google.common.primitives.Booleans.toArray(
                    keys.stream().map(pinnedNames::contains).toList());
            for (String[] fields = csv.next(); fields != null; fields = csv.next()) {
                String problem = fields.length == columns.length
                        ? null
                        : "the row has " + fields.length + " fields, and the first row " + columns.length
                                + ". Check its delimiters and quotes, and for a title or total row";
                for (int i = 0; i < columns.length; i++) {
                    int column = columns[i];
                    if (column >= 0) {
                        boolean missing = i >= fields.length
                                || values.isNull(fields[i])
                                || (!(types[column] instanceof StringType) && fields[i].isBlank());
                        cells[column] = missing ? null : values.read(fields[i], types[column], pinned[column]);
                        problem = problem == null && !missing && cells[column] == null
                                ? misfit(fields[i], column)
                                : problem;
                    }
                }
                if (keepsCorrupt) {
                    cells[data.length()] = problem == null ? null : UTF8String.fromString(csv.text());
                } else if (problem != null) {
                    throw file.invalid(
                            csv.line(),
                            problem + ". Fix the file, or set columnNameOfCorruptRecord to keep such rows.");
                }
                writer.write(row);
            }
        }
    }

    private String misfit(String text, int column) {
        return "'" + com.google.common.base.Ascii.truncate(text, 60, "...") + "' does not fit the column "
                + data.apply(column).name() + ", which is "
                + data.apply(column).dataType().sql();
    }
}
