package io.lakeviews.engine.statements;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Collects a bounded result, as values that JSON can carry exactly. */
final class Results {
    private Results() {}

    static SqlResult of(SparkSession session, LogicalPlan analysed, int maxRows) {
        List<Attribute> columns = Plans.output(analysed);
        if (columns.isEmpty()) {
            return SqlResult.EMPTY;
        }
        LogicalPlan shown = Plans.project(
                analysed,
                columns.stream()
                        .map(column -> Expressions.as(shown(column, session), column.name()))
                        .toList());
        List<Row> rows =
                org.apache.spark.sql.classic.Dataset.ofRows(session, shown).takeAsList(maxRows + 1);
        return new SqlResult(
                columns.stream()
                        .map(column ->
                                new Column(column.name(), column.dataType().catalogString()))
                        .toList(),
                rows.stream().limit(maxRows).map(Results::cells).toList(),
                rows.size() > maxRows);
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

    private static List<@Nullable Object> cells(Row row) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i) instanceof Float single ? Double.valueOf(single.toString()) : row.get(i);
            cells.add(
                    value instanceof BigDecimal decimal
                            ? decimal.toPlainString()
                            : value instanceof Double number && !Double.isFinite(number) ? number.toString() : value);
        }
        return cells;
    }
}
