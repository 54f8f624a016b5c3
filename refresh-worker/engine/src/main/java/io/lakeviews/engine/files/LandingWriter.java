package io.lakeviews.engine.files;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.engine.write.Stored;
import io.lakeviews.engine.write.TableEditor;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.StructField;

/** Writes the files for one change of a landing table. */
record LandingWriter(Runner runner, Scanner scanner, FileWork work, ZoneId zone) {
    /** The old rows less those of the removed loads, in the new layout. */
    FileChange keep(TableState table, Layout layout, Set<Long> removed) {
        Stored.Table old =
                new Stored.Table(table.layout(), List.copyOf(table.files().values()));
        List<Attribute> columns = Plans.columns(old.layout().schema());
        TableEditor editor = new TableEditor(runner, scanner);
        FileChange deletion = FileChange.NONE;
        if (!removed.isEmpty()) {
            Attribute load = columns.get(columns.size() - 1);
            // A lookup on a plain scan is exact.
            deletion = editor.delete(
                            Stored.of(old),
                            runner.run(Stored.of(old)
                                    .scan(
                                            scanner,
                                            columns,
                                            List.of(load, Scanner.POSITION),
                                            Lookup.EVERYTHING.and(load, ValueSet.of(new ArrayList<>(removed))))))
                    .get(0);
        }
        List<StructField> fields = List.of(layout.schema().fields());
        return fields.containsAll(List.of(old.layout().schema().fields()))
                ? deletion
                : FileChange.replacing(
                        old.files(),
                        editor.append(
                                layout,
                                ParquetLoader.conformed(
                                        Stored.of(old.after(deletion))
                                                .scan(scanner, columns, columns, Lookup.EVERYTHING),
                                        layout.schema())));
    }

    List<DataFile> load(Map<FileSurvey, Long> loads, FileOptions options, LandingSchema schema, Layout layout) {
        Instant now = Instant.now();
        if (loads.isEmpty()) {
            return List.of();
        }
        if (options.format() == FileFormat.PARQUET) {
            return new TableEditor(runner, scanner)
                    .append(layout, ParquetLoader.rows(scanner, loads, layout.schema(), now));
        }
        CsvLoader loader =
                new CsvLoader(options, zone, schema.data(), RowWriter.Spec.of(layout, "", runner.attempt()), now);
        return work.run(
                loads.entrySet().stream()
                        .map(load -> new CsvLoader.Load(load.getKey().file(), load.getValue()))
                        .toList(),
                CsvLoader.Load::file,
                loader::write);
    }
}
