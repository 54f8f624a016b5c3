package io.lakeviews.engine.write;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.Slice;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;

/** Rows that we wrote: one table, or several that start with the same columns. Positions number files across them. */
public record Stored(List<Table> tables) {
    public record Table(Layout layout, List<DataFile> files) {
        public Table after(FileChange change) {
            return new Table(layout, change.applyTo(files));
        }
    }

    public static Stored of(Table... tables) {
        return new Stored(List.of(tables));
    }

    /** {@code all} names the stored columns in order. {@code wanted} are some of them, and perhaps the position last. */
    public LogicalPlan scan(Scanner scanner, List<Attribute> all, List<Attribute> wanted, Lookup lookup) {
        List<Attribute> columns =
                wanted.stream().map(column -> column.withNullability(true)).toList();
        List<LogicalPlan> scans = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            Table table = tables.get(i);
            List<StructField> fields = wanted.stream()
                    .filter(column -> !column.equals(Scanner.POSITION))
                    .map(column -> table.layout().schema().apply(Expressions.indexOf(all, column)))
                    .toList();
            if (i == 0 || !table.files().isEmpty()) {
                scans.add(scanner.scan(new Scanner.Request(
                        table.layout(),
                        Slice.numbered(table.files(), firstNumber(i)),
                        fields,
                        columns,
                        lookup,
                        List.of())));
            }
        }
        return Plans.union(scans);
    }

    int firstNumber(int table) {
        return tables.stream()
                .limit(table)
                .mapToInt(earlier -> earlier.files().size())
                .sum();
    }
}
