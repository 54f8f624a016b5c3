package io.lakeviews.engine.write;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.Slice;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.lake.Disk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.roaringbitmap.longlong.Roaring64NavigableMap;
import scala.Option;

/** Writes the files for a change to a table. Nothing is visible until a commit names them. */
public final class TableEditor {
    private final Runner runner;
    private final Scanner scanner;

    public TableEditor(Runner runner, Scanner scanner) {
        this.runner = runner;
        this.scanner = scanner;
    }

    /** The plan's rows start with the layout's columns. */
    public List<DataFile> append(Layout layout, LogicalPlan rows) {
        RowWriter.Spec spec = RowWriter.Spec.of(layout, "", runner.attempt());
        return runner
                .drain(byPartition(spec, rows), task -> {
                    try (RowWriter writer = new RowWriter(spec)) {
                        task.forEachRemaining(writer::write);
                        return writer.finish();
                    }
                })
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Brings the rows of each partition together, as the writer needs. */
    public static LogicalPlan byPartition(RowWriter.Spec spec, LogicalPlan rows) {
        List<SortOrder> order = spec.partitionOrdinals().stream()
                .map(Plans.output(rows)::get)
                .map(Expressions::ascending)
                .toList();
        return order.isEmpty() ? rows : new Sort(Scala.seq(order), false, rows, Option.empty());
    }

    /** Deletes the rows at {@link Scanner#POSITION} by deletion vectors. One change for each stored table. */
    public List<FileChange> delete(Stored stored, Rows positioned) {
        int ordinal = Expressions.indexOf(positioned.columns(), Scanner.POSITION);
        Map<Integer, RoaringBitmapArray> byFile = new TreeMap<>();
        for (Roaring64NavigableMap positions : runner.drain(positioned.plan(), task -> {
            Roaring64NavigableMap found = new Roaring64NavigableMap();
            task.forEachRemaining(row -> found.addLong(row.getLong(ordinal)));
            return found;
        })) {
            positions.forEach(
                    position -> byFile.computeIfAbsent(Slice.numberOf(position), number -> new RoaringBitmapArray())
                            .add(Slice.rowOf(position)));
        }
        return IntStream.range(0, stored.tables().size())
                .mapToObj(i -> delete(stored.tables().get(i), stored.firstNumber(i), byFile))
                .toList();
    }

    /** The same change for readers that know no deletion vectors. */
    public FileChange withoutVectors(Layout layout, FileChange deletion) {
        List<DataFile> rewritten = rewrite(layout, deletion.added());
        deletion.added()
                .forEach(file -> DeletionVectors.location(layout.root(), file).ifPresent(Disk::deleteQuietly));
        return FileChange.replacing(deletion.removed(), rewritten);
    }

    /** New files with the live rows of these. */
    public List<DataFile> rewrite(Layout layout, List<DataFile> files) {
        List<Attribute> columns = Plans.columns(layout.schema());
        return append(
                layout, Stored.of(new Stored.Table(layout, files)).scan(scanner, columns, columns, Lookup.EVERYTHING));
    }

    private static FileChange delete(Stored.Table table, int firstNumber, Map<Integer, RoaringBitmapArray> byFile) {
        List<DataFile> touched = new ArrayList<>();
        Map<DataFile, RoaringBitmapArray> vectors = new LinkedHashMap<>();
        for (Slice slice : Slice.numbered(table.files(), firstNumber)) {
            RoaringBitmapArray rows = byFile.get(slice.number());
            if (rows != null) {
                DataFile file = slice.file();
                touched.add(file);
                rows.or(DeletionVectors.read(table.layout().root().toString(), file.deleted()));
                if (file.statistics().rows().orElse(Long.MAX_VALUE) > rows.cardinality()) {
                    vectors.put(file, rows);
                }
            }
        }
        return FileChange.replacing(
                touched, DeletionVectors.write(table.layout().root(), vectors));
    }
}
