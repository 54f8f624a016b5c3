package io.lakeviews.engine.statements;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Gives a query's rows, as values that JSON can carry exactly. */
final class Results {
    private Results() {}

    static SqlResult of(SparkSession session, LogicalPlan analysed, int maxRows) {
        if (analysed.output().isEmpty()) {
            return SqlResult.EMPTY;
        }
        QueryExecution query = shown(session, analysed).limit(maxRows + 1).queryExecution();
        StructType schema = query.analyzed().schema();
        InternalRow[] rows = SQLExecution.withNewExecutionId(
                query, Option.empty(), () -> query.executedPlan().executeCollect());
        return new SqlResult(
                columns(analysed),
                Arrays.stream(rows)
                        .limit(maxRows)
                        .map(row -> cells(row, schema))
                        .toList(),
                rows.length > maxRows);
    }

    /** Every row. The result begins only with its first rows, so that a query that fails at once gives nothing. */
    static void stream(SparkSession session, LogicalPlan analysed, ResultSink sink) {
        if (analysed.output().isEmpty()) {
            sink.whole(SqlResult.EMPTY);
            return;
        }
        QueryExecution query = shown(session, analysed).queryExecution();
        AtomicBoolean begun = new AtomicBoolean();
        Runnable begin = () -> {
            if (!begun.getAndSet(true)) {
                sink.begin(columns(analysed));
            }
        };
        SQLExecution.withNewExecutionId(query, Option.empty(), () -> {
            SpooledRows.read(query, rows -> {
                begin.run();
                sink.rows(rows);
            });
            return query;
        });
        begin.run();
        sink.end();
    }

    static List<@Nullable Object> cells(InternalRow row, StructType schema) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int i = 0; i < row.numFields(); i++) {
            cells.add(row.isNullAt(i) ? null : cell(row.get(i, schema.fields()[i].dataType())));
        }
        return cells;
    }

    private static Object cell(Object value) {
        if (value instanceof Float single) {
            return cell(Double.valueOf(single.toString()));
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal().toPlainString();
        }
        return value instanceof UTF8String || (value instanceof Double number && !Double.isFinite(number))
                ? value.toString()
                : value;
    }

    private static List<Column> columns(LogicalPlan analysed) {
        return Plans.output(analysed).stream()
                .map(column -> new Column(column.name(), column.dataType().catalogString()))
                .toList();
    }

    private static Dataset<Row> shown(SparkSession session, LogicalPlan analysed) {
        return Dataset.ofRows(
                session,
                Plans.project(
                        analysed,
                        Plans.output(analysed).stream()
                                .map(column -> Expressions.as(shown(column, session), column.name()))
                                .toList()));
    }

    private static Expression shown(Attribute column, SparkSession session) {
        DataType type = column.dataType();
        if (type instanceof IntegralType
                || type instanceof BooleanType
                || type instanceof DoubleType
                || type instanceof FloatType
                || type instanceof DecimalType) {
            return column;
        }
        return type instanceof BinaryType
                ? new Hex(column)
                : new Cast(
                        column,
                        DataTypes.StringType,
                        Option.apply(session.sessionState().conf().sessionLocalTimeZone()),
                        EvalMode.LEGACY());
    }
}
