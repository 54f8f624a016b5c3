package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/**
 * Pairs rows of opposite sign that are identical, byte for byte. So it works for types that SQL cannot compare, and
 * keeps apart what SQL would take as equal, such as 0.0 and -0.0.
 */
public final class Netting {
    private Netting() {}

    /** The rows that have no partner. */
    public static Rows cancel(Runner runner, Rows signed, List<Attribute> identity) {
        return pair(runner, signed, identity, false);
    }

    /** The negative rows that have a partner. */
    public static Rows claimed(Runner runner, Rows signed, List<Attribute> identity) {
        return pair(runner, signed, identity, true);
    }

    /** Fresh rows as inserts and stored rows as deletes, in the columns of a {@link Stage#revise revision}. */
    public static LogicalPlan against(LogicalPlan fresh, LogicalPlan positioned) {
        List<Attribute> stored = Plans.output(positioned);
        return Plans.union(List.of(
                Plans.append(
                        fresh,
                        Expressions.as(Expressions.literal(1), Change.SIGN),
                        Expressions.as(Expressions.nullOf(DataTypes.LongType), Scanner.POSITION)),
                Plans.project(
                        positioned,
                        Plans.<NamedExpression>concat(
                                stored.subList(0, stored.size() - 1),
                                List.of(Expressions.as(Expressions.literal(-1), Change.SIGN), Scanner.POSITION)))));
    }

    private static Rows pair(Runner runner, Rows signed, List<Attribute> identity, boolean wantPaired) {
        int sign = Expressions.indexOf(signed.columns(), Change.SIGN);
        List<Expression> key = identity.stream()
                .map(column -> Expressions.bind(withOneNaN(column), signed.columns()))
                .toList();
        return runner.regroup(signed, identity, rows -> {
            UnsafeProjection keyOf = UnsafeProjection.create(Scala.seq(key));
            Map<UnsafeRow, Deque<InternalRow>> waiting = new LinkedHashMap<>();
            List<InternalRow> paired = new ArrayList<>();
            rows.forEachRemaining(row -> {
                Deque<InternalRow> same =
                        waiting.computeIfAbsent(keyOf.apply(row).copy(), unseen -> new ArrayDeque<>(1));
                if (same.isEmpty() || same.getLast().getInt(sign) == row.getInt(sign)) {
                    same.add(row);
                } else {
                    InternalRow partner = same.removeLast();
                    paired.add(row.getInt(sign) < 0 ? row : partner);
                }
            });
            return wantPaired
                    ? paired
                    : waiting.values().stream().flatMap(Deque::stream).toList();
        });
    }

    /** Arithmetic gives NaNs of several bit patterns, and Parquet stores only one. */
    private static Expression withOneNaN(Attribute column) {
        DataType type = column.dataType();
        return type instanceof DoubleType || type instanceof FloatType
                ? new NaNvl(column, Expressions.cast(Expressions.literal(Double.NaN), type))
                : column;
    }
}
