package io.lakeviews.engine.refresh;

import com.google.common.collect.Streams;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.plan.ViewCompiler;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.tables.LakeTables;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** Compares a view with plain Spark's answer at its recorded versions. Delta's own reader reads both sides. */
public final class ViewVerifier {
    private static final int MAX_COMPARED = 200_000;
    private static final double TOLERANCE = 1e-9;
    private static final Set<String> ORDER_DEPENDENT = Set.of(
            "row_number",
            "first",
            "last",
            "first_value",
            "last_value",
            "any_value",
            "collect_list",
            "collect_set",
            "array_agg",
            "listagg",
            "string_agg",
            "lag",
            "lead",
            "ntile",
            "nth_value",
            "max_by",
            "min_by",
            "mode");

    private final EngineParts parts;
    private final ViewSources sources;

    public ViewVerifier(EngineParts parts, ViewSources sources) {
        this.parts = parts;
        this.sources = sources;
    }

    public Verification verify(TableName name) {
        try {
            TableState view = parts.lake()
                    .viewAt(name)
                    .orElseThrow(() ->
                            new LakeviewsException(CommonError.VIEW_NOT_FOUND, "Its table is missing. Refresh it."));
            Progress progress = Progress.of(view).orElseThrow();
            SparkSession session = parts.sessions().forView(progress.properties());
            return session.withActive(() -> compare(session, name, view, progress));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            return new Verification(
                    name,
                    Verification.Verdict.CANNOT_VERIFY,
                    String.valueOf(SparkErrors.translate(e).getMessage()));
        }
    }

    private Verification compare(SparkSession session, TableName name, TableState view, Progress progress) {
        ViewDefinition definition = progress.definition();
        List<SourceTable> tables =
                sources.recorded(progress, ViewHome.of(parts.lake().lake(), name, definition.id()));
        ViewPlan plan = parts.compiler().compile(definition, progress.properties(), tables, progress.clock());
        if (plan.alwaysFull()
                .filter(why -> why.reason() == Reason.NON_DETERMINISTIC)
                .isPresent()) {
            return new Verification(
                    name,
                    Verification.Verdict.CANNOT_VERIFY,
                    plan.alwaysFull().get().message());
        }
        LogicalPlan query = ViewCompiler.plain(
                session, definition, plan, tables, i -> LakeTables.read(session, tables.get(i)), progress.clock());
        List<Integer> compared = IntStream.range(0, plan.schema().length())
                .filter(i -> !plan.stamps().contains(i))
                .boxed()
                .toList();
        Dataset<Row> expected = comparable(session, query, compared);
        Dataset<Row> actual = comparable(
                session,
                LakeTables.read(
                        session, new SourceTable(name, view, view.metadata().schema())),
                compared);
        List<Row> missing = sorted(expected.exceptAll(actual));
        List<Row> extra = sorted(actual.exceptAll(expected));
        if (missing.size() == extra.size()
                && Streams.zip(missing.stream(), extra.stream(), ViewVerifier::isClose)
                        .allMatch(close -> close)) {
            return missing.size() <= MAX_COMPARED
                    ? new Verification(name, Verification.Verdict.EQUAL, view.rows() + " rows equal a full recompute.")
                    : new Verification(
                            name,
                            Verification.Verdict.CANNOT_VERIFY,
                            "Over " + MAX_COMPARED + " rows differ in floating-point values.");
        }
        boolean ties = missing.size() == extra.size()
                && RefreshDecision.changedOutside(parts.tables(), view, progress)
                        .isEmpty()
                && (Trees.nodes(query).stream().anyMatch(GlobalLimit.class::isInstance)
                        || Trees.expressions(query).anyMatch(part -> ORDER_DEPENDENT.contains(part.prettyName())));
        return ties
                ? new Verification(
                        name,
                        Verification.Verdict.CANNOT_VERIFY,
                        missing.size()
                                + " rows differ, but the query depends on the order of rows, so ties allow several answers.")
                : new Verification(
                        name,
                        Verification.Verdict.DIFFERENT,
                        missing.size() + " rows are missing and " + extra.size()
                                + " are extra. Run REFRESH with FULL.");
    }

    /** Floating-point columns go last, so that sorting pairs the rows that differ only in them. */
    private static Dataset<Row> comparable(SparkSession session, LogicalPlan rows, List<Integer> ordinals) {
        List<Attribute> columns = ordinals.stream()
                .map(Plans.output(rows)::get)
                .sorted(Comparator.comparing(ViewVerifier::isFloating))
                .toList();
        return org.apache.spark.sql.classic.Dataset.ofRows(
                session,
                Plans.project(
                        rows,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> Expressions.as(
                                        RowOrdering.isOrderable(columns.get(i).dataType())
                                                ? columns.get(i)
                                                : Expressions.cast(columns.get(i), DataTypes.StringType),
                                        "c" + i))
                                .toList()));
    }

    private static List<Row> sorted(Dataset<Row> rows) {
        return rows.sort(Arrays.stream(rows.columns()).map(functions::col).toArray(org.apache.spark.sql.Column[]::new))
                .takeAsList(MAX_COMPARED + 1);
    }

    private static boolean isFloating(Attribute column) {
        return column.dataType() instanceof DoubleType || column.dataType() instanceof FloatType;
    }

    private static boolean isClose(Row one, Row other) {
        return IntStream.range(0, one.size())
                .allMatch(i -> Objects.deepEquals(one.get(i), other.get(i))
                        || (one.get(i) instanceof Double a
                                && other.get(i) instanceof Double b
                                && Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a))));
    }
}
