package io.lakeviews.engine.refresh;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.plan.Checks;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.engine.write.TableEditor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Writes a view's rows, judging each by its constraints as it goes. A row comes with the view's columns, then for each
 * rule whether it passes.
 *
 * @param kept where the rows go that no DROP rule stops; absent if they are only counted
 * @param dropped where the others go, with the names of the rules that they break
 * @param changeType for a change file, the text that each kept row gets as its last column
 * @param enforces whether a FAIL rule stops the work
 */
record CheckedWriter(
        StructType schema,
        List<Constraint> rules,
        RowWriter.@Nullable Spec kept,
        RowWriter.@Nullable Spec dropped,
        @Nullable String changeType,
        boolean enforces)
        implements Runner.Sink<CheckedWriter.Written> {
    private static final int MAX_SHOWN_VALUE = 100;

    /** Violations are by rule. */
    record Written(List<DataFile> kept, List<DataFile> dropped, long rows, long droppedRows, List<Long> violations)
            implements Serializable {
        static Written none(int rules) {
            return new Written(List.of(), List.of(), 0, 0, Collections.nCopies(rules, 0L));
        }

        Written plus(Written other) {
            return new Written(
                    Plans.concat(kept, other.kept),
                    Plans.concat(dropped, other.dropped),
                    rows + other.rows,
                    droppedRows + other.droppedRows,
                    Streams.zip(violations.stream(), other.violations.stream(), Long::sum)
                            .toList());
        }
    }

    Written write(Runner runner, Checks checks, LogicalPlan rows) {
        LogicalPlan checked = checks.over(rows);
        return runner.drain(kept == null ? checked : TableEditor.byPartition(kept, checked), this).stream()
                .reduce(Written.none(rules.size()), Written::plus);
    }

    @Override
    public Written drain(Iterator<InternalRow> rows) {
        int width = schema.length();
        long[] violations = new long[rules.size()];
        long count = 0;
        long droppedCount = 0;
        ProjectingInternalRow columns = new ProjectingInternalRow(
                schema,
                Scala.<Object>seq(IntStream.range(0, width).boxed().toList()).toIndexedSeq());
        try (RowWriter keptRows = kept == null ? null : new RowWriter(kept);
                RowWriter droppedRows = dropped == null ? null : new RowWriter(dropped)) {
            while (rows.hasNext()) {
                InternalRow row = rows.next();
                count++;
                boolean drop = false;
                for (int i = 0; i < violations.length; i++) {
                    if (!row.getBoolean(width + i)) {
                        violations[i]++;
                        drop |= rules.get(i).action() == Constraint.Action.DROP;
                        if (enforces && rules.get(i).action() == Constraint.Action.FAIL) {
                            throw failure(row);
                        }
                    }
                }
                droppedCount += drop ? 1 : 0;
                if (drop && droppedRows != null) {
                    droppedRows.write(followedBy(
                            columns,
                            row,
                            new GenericArrayData(broken(row)
                                    .map(rule -> UTF8String.fromString(rule.name()))
                                    .toArray())));
                } else if (!drop && keptRows != null) {
                    keptRows.write(
                            changeType == null ? row : followedBy(columns, row, UTF8String.fromString(changeType)));
                }
            }
            return new Written(
                    keptRows == null ? List.of() : keptRows.finish(),
                    droppedRows == null ? List.of() : droppedRows.finish(),
                    count,
                    droppedCount,
                    Arrays.stream(violations).boxed().toList());
        }
    }

    static String show(StructType schema, InternalRow row) {
        return IntStream.range(0, schema.length())
                .mapToObj(i -> schema.apply(i).name() + "="
                        + com.google.common.base.Ascii.truncate(
                                Objects.toString(
                                        Expressions.cast(
                                                        new BoundReference(
                                                                i,
                                                                schema.apply(i).dataType(),
                                                                true),
                                                        DataTypes.StringType)
                                                .eval(row),
                                        "NULL"),
                                MAX_SHOWN_VALUE,
                                "..."))
                .collect(joining(", ", "(", ")"));
    }

    private static InternalRow followedBy(ProjectingInternalRow columns, InternalRow row, Object value) {
        columns.project(row);
        return new JoinedRow(columns, new GenericInternalRow(new Object[] {value}));
    }

    private Stream<Constraint> broken(InternalRow row) {
        return IntStream.range(0, rules.size())
                .filter(i -> !row.getBoolean(schema.length() + i))
                .mapToObj(rules::get);
    }

    private ConstraintViolation failure(InternalRow row) {
        Constraint rule = broken(row)
                .filter(broken -> broken.action() == Constraint.Action.FAIL)
                .findFirst()
                .orElseThrow();
        return new ConstraintViolation(
                ViewError.CONSTRAINT_VIOLATED,
                rule.name(),
                "The constraint " + rule.name() + " (" + rule.condition() + ") does not hold for the row "
                        + show(schema, row)
                        + ". The view is unchanged. Fix the source, or give the constraint ON MISMATCH DROP.");
    }
}
