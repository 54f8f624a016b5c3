package io.lakeviews.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.dataframes.DataFrameQuery;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.files.FileOptions;
import io.lakeviews.engine.files.FileViewQuery;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.sql.StatementGuard;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.classic.SparkSession;

/** Parses and analyses the SELECT of a view. */
public final class ViewQuery {
    private ViewQuery() {}

    /** The tables that it names, in the order of their first mention. */
    static List<TableName> sources(SparkSession session, String query, NameContext context) {
        return DataFrameQuery.of(query)
                .map(frame ->
                        frame.connectPlan().tables(session).stream().map(written -> frame.current(context, written)))
                .orElseGet(() -> SqlText.tables(parse(session, query)).stream()
                        .map(table -> context.resolve(Scala.list(table.multipartIdentifier()))))
                .distinct()
                .toList();
    }

    /** A constraint's condition, which in a PySpark view may call its UDFs. */
    static Expression condition(SparkSession session, ViewDefinition view, Constraint rule) {
        Expression parsed = Trees.rewrite(
                SqlText.expression(session, rule.condition()), part -> ClockSpellings.unfrozen(part, rule.condition()));
        return DataFrameQuery.of(view.query())
                .map(frame -> Trees.rewrite(parsed, frame::bound))
                .orElse(parsed);
    }

    private static LogicalPlan parse(SparkSession session, String query) {
        LogicalPlan parsed = SqlText.query(session, query);
        StatementGuard.checkViewQuery(parsed);
        return Trees.rewrite(
                parsed, node -> Trees.rewriteExpressions(node, part -> ClockSpellings.unfrozen(part, query)));
    }

    /** {@code reader} gives a fresh leaf for the source of that index. */
    static LogicalPlan analyse(
            SparkSession session, ViewDefinition view, List<SourceTable> sources, IntFunction<LogicalPlan> reader) {
        Optional<DataFrameQuery> frame = DataFrameQuery.of(view.query()).filter(query -> view.fileOptions() == null);
        List<TableName> names = sources.stream().map(SourceTable::name).toList();
        Function<List<String>, LogicalPlan> resolver = parts -> {
            TableName written = view.context().resolve(parts);
            return SqlText.named(
                    written,
                    reader.apply(names.indexOf(frame.map(query -> query.current(view.context(), parts))
                            .orElse(written))));
        };
        try {
            if (frame.isPresent()) {
                return frame.get().analyse(session, resolver);
            }
            LogicalPlan parsed = parse(session, requireNonNullElse(view.query(), "SELECT *"));
            return SqlText.analyse(
                    session,
                    view.fileOptions() != null
                            ? FileViewQuery.over(parsed, reader.apply(0))
                            : SqlText.withTables(parsed, resolver));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            if (e instanceof AnalysisException failure && "UNRESOLVED_ROUTINE".equals(failure.getCondition())) {
                throw new LakeviewsException(
                        ViewError.UDF_IN_VIEW,
                        "A view can call only built-in functions, and "
                                + failure.getMessageParameters().get("routineName")
                                + " is not one. Check its spelling, or write its logic in SQL.",
                        e);
            }
            throw SparkErrors.translate(e);
        }
    }

    static Optional<String> corruptRecordColumn(ViewDefinition view) {
        return Optional.ofNullable(view.fileOptions())
                .flatMap(options -> FileOptions.of(options, view.properties()).corruptColumn());
    }

    /** The view's text with each mention of one table changed to another. */
    public static String renamed(SparkSession session, ViewDefinition view, TableName from, TableName to) {
        String query = requireNonNull(view.query());
        Optional<DataFrameQuery> frame = DataFrameQuery.of(query);
        if (frame.isPresent()) {
            return frame.get().withRenamed(from, to).text();
        }
        LogicalPlan parsed = parse(session, query);
        Set<LogicalPlan> aliased = Sets.newIdentityHashSet();
        Trees.nodes(parsed).stream()
                .filter(SubqueryAlias.class::isInstance)
                .forEach(alias -> aliased.add(Plans.child(alias)));
        // Spark counts code points.
        NavigableMap<Integer, UnresolvedRelation> mentions = new TreeMap<>();
        SqlText.tables(parsed).stream()
                .filter(table -> view.context()
                        .resolve(Scala.list(table.multipartIdentifier()))
                        .equals(from))
                .forEach(table -> mentions.put((int) table.origin().startIndex().get(), table));
        StringBuilder text = new StringBuilder(query);
        mentions.descendingMap()
                .forEach((start, table) -> text.replace(
                        query.offsetByCodePoints(0, start),
                        query.offsetByCodePoints(
                                0, (int) table.origin().stopIndex().get() + 1),
                        to + (aliased.contains(table) ? "" : " AS " + Identifiers.quoted(from.table()))));
        return text.toString();
    }
}
