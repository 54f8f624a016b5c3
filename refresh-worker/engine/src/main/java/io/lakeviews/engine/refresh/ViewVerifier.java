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
import io.lakeviews.engine.tables.LakeTables;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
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

    private record Mismatch(List<Row> missing, List<Row> extra) {
        /** True too if there is none. */
        boolean isRounding() {
            return missing.size() == extra.size()
                    && Streams.zip(missing.stream(), extra.stream(), ViewVerifier::isClose)
                            .allMatch(close -> close);
        }
    }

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
        LogicalPlan stored = LakeTables.read(
                session, new SourceTable(name, view, view.metadata().schema()));
        Mismatch mismatch = mismatch(session, query, stored, compared);
        if (mismatch.isRounding()) {
            return mismatch.missing().size() <= MAX_COMPARED
                    ? new Verification(name, Verification.Verdict.EQUAL, view.rows() + " rows equal a full recompute.")
                    : new Verification(
                            name,
                            Verification.Verdict.CANNOT_VERIFY,
                            "Over " + MAX_COMPARED + " rows differ in floating-point values.");
        }
        String counts = mismatch.missing().size() + " rows are missing and "
                + mismatch.extra().size() + " are extra";
        return RefreshDecision.changedOutside(parts.tables(), view, progress).isEmpty()
                        && mayBeRight(session, query, stored, compared)
                ? new Verification(
                        name,
                        Verification.Verdict.CANNOT_VERIFY,
                        counts
                                + ", but the query depends on the order of rows that tie, so several answers are right. Add a unique column to its ORDER BY.")
                : new Verification(name, Verification.Verdict.DIFFERENT, counts + ". Run REFRESH with FULL.");
    }

    /** Whether the query has several answers, and the stored rows have all that those have in common. */
    private static boolean mayBeRight(
            SparkSession session, LogicalPlan query, LogicalPlan stored, List<Integer> compared) {
        RightAnswers answers = RightAnswers.of(new InlineCTE(true, false).apply(query), new Ties(session));
        List<Attribute> columns = Plans.output(query);
        List<Integer> settled = compared.stream()
                .filter(i -> !answers.open().contains(columns.get(i).exprId()))
                .toList();
        List<Integer> exact =
                compared.stream().filter(i -> !isFloating(columns.get(i))).toList();
        return !answers.isOne()
                && (!answers.sameCount()
                        || mismatch(session, query, stored, settled).isRounding())
                && comparable(session, answers.certain(), exact)
                        .exceptAll(comparable(session, stored, exact))
                        .isEmpty();
    }

    private static Mismatch mismatch(
            SparkSession session, LogicalPlan query, LogicalPlan stored, List<Integer> ordinals) {
        Dataset<Row> expected = comparable(session, query, ordinals);
        Dataset<Row> actual = comparable(session, stored, ordinals);
        return new Mismatch(sorted(expected.exceptAll(actual)), sorted(actual.exceptAll(expected)));
    }

    /** Floating-point columns go last, so that sorting pairs the rows that differ only in them. */
    private static Dataset<Row> comparable(SparkSession session, LogicalPlan rows, List<Integer> ordinals) {
        // With no columns left, the constant still lets the rows be counted.
        List<Expression> columns = Stream.concat(
                        Stream.of(Expressions.literal(0)), ordinals.stream().map(Plans.output(rows)::get))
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

    private static boolean isFloating(Expression column) {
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
