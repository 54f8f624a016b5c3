package io.lakeviews.engine.files;

import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.Places;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** A first read of a file: its columns, those of its {@code key=value} folders last, and a digest of its bytes. */
record FileSurvey(SourceFile file, String digest, List<ColumnProfile> columns) implements Serializable {
    static FileSurvey of(SourceFile file, FileOptions options, ZoneId zone) {
        TextValues values = new TextValues(options, zone);
        List<ColumnProfile> columns =
                new ArrayList<>(options.format() == FileFormat.CSV ? csv(file, options, values) : parquet(file));
        file.folderValues().forEach((name, text) -> {
            ColumnProfile.Counter counter = new ColumnProfile.Counter();
            // Spark takes month=01 for a number.
            counter.add(text.replaceFirst("^0+(?=\\d+$)", ""), values, true);
            if (columns.stream()
                    .noneMatch(column -> ColumnProfile.key(column.name()).equals(ColumnProfile.key(name)))) {
                columns.add(counter.profile(name));
            }
        });
        return new FileSurvey(file, file.digest(file.size()), columns);
    }

    /** The name under which a CSV column is loaded. */
    static String name(List<String> header, int position) {
        return header.get(position).isEmpty() ? "_c" + position : header.get(position);
    }

    private static List<ColumnProfile> parquet(SourceFile file) {
        try (ParquetFileReader reader = ParquetFileReader.open(org.apache.parquet.hadoop.util.HadoopInputFile.fromPath(
                Places.forHadoop(Places.of(file.location())), LocalDisk.hadoop()))) {
            StructType schema = new ParquetToSparkSchemaConverter(new SQLConf())
                    .convert(reader.getFileMetaData().getSchema());
            return Arrays.stream(schema.asNullable().fields())
                    .map(field -> new ColumnProfile(
                            field.name(), Map.of(), 0, field.dataType().json()))
                    .toList();
        } catch (
                Exception e) { // Parquet refuses a file with unchecked exceptions, and Spark a type with a checked one.
            throw file.invalid(" cannot be read as Parquet: " + e.getMessage());
        }
    }

    /** The word stands where the rows above have numbers or dates. */
    private static boolean isTotal(String[] row, List<ColumnProfile.Counter> above) {
        return IntStream.range(0, Math.min(row.length, above.size()))
                .anyMatch(i -> row[i].strip().matches("(?i)(grand )?(totals?|sum):?")
                        && above.get(i).profile("").looksTyped());
    }

    private static List<ColumnProfile> csv(SourceFile file, FileOptions options, TextValues values) {
        try (CsvFile csv = new CsvFile(file, options)) {
            List<String> names = csv.names();
            List<ColumnProfile.Counter> counters = Stream.generate(ColumnProfile.Counter::new)
                    .limit(names.size())
                    .toList();
            boolean countsAll = options.corruptColumn().isPresent();
            Consumer<String[]> count = fields -> {
                for (int i = 0; fields.length == names.size() && i < fields.length; i++) {
                    counters.get(i).add(fields[i], values, countsAll);
                }
            };
            String[] first = csv.next();
            String[] last = csv.next();
            long lastLine = csv.line();
            for (String[] fields = csv.next(); fields != null; fields = csv.next()) {
                count.accept(last);
                last = fields;
                lastLine = csv.line();
            }
            if (last != null) {
                if (!countsAll && options.infersTypes() && isTotal(last, counters)) {
                    throw file.invalid(
                            lastLine,
                            "this looks like a total row, which would be counted twice. Remove it, or set the option comment or columnNameOfCorruptRecord.");
                }
                count.accept(last);
            }
            if (first != null) {
                if (options.text("header").isEmpty()
                        && Arrays.stream(first)
                                .allMatch(field -> field.isBlank() || values.spelling(field.strip()) == Spelling.TEXT)
                        && IntStream.range(0, first.length)
                                .anyMatch(i -> !first[i].isBlank()
                                        && !values.isNull(first[i])
                                        && !(counters.get(i).profile("").type(true) instanceof StringType))) {
                    throw file.invalid(
                            1,
                            "this row looks like a header. Set the option header to true, or to false if it is data.");
                }
                count.accept(first);
            }
            // Spreadsheets save empty columns beside the data.
            return IntStream.range(0, names.size())
                    .mapToObj(i -> Optional.of(counters.get(i).profile(name(names, i)))
                            .filter(column -> !names.get(i).isEmpty() || !column.isEmpty()))
                    .flatMap(Optional::stream)
                    .toList();
        }
    }
}
