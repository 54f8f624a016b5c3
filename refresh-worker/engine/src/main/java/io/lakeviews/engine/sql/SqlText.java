package io.lakeviews.engine.sql;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.spark.Trees;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.CTESubstitution;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.classic.SparkSession;
import scala.Option;

/** From SQL text to plans in which tables are ours to resolve. Call it with the session active. */
public final class SqlText {
    private SqlText() {}

    /** CTE references are resolved, so every name that is left is a table. */
    public static LogicalPlan statement(SparkSession session, String sql) {
        return withoutCtes(() -> session.sessionState().sqlParser().parsePlan(sql));
    }

    public static LogicalPlan query(SparkSession session, String sql) {
        return withoutCtes(() -> session.sessionState().sqlParser().parseQuery(sql));
    }

    public static Expression expression(SparkSession session, String sql) {
        return translated(() -> session.sessionState().sqlParser().parseExpression(sql));
    }

    /** A plan that holds just the expression. */
    public static LogicalPlan selecting(SparkSession session, String sql) {
        return withoutCtes(() ->
                Plans.project(new OneRowRelation(), List.of(Expressions.as(expression(session, sql), "value"))));
    }

    public static LogicalPlan analyse(SparkSession session, LogicalPlan plan) {
        return session.sessionState().analyzer().executeAndCheck(plan, new QueryPlanningTracker(Option.empty()));
    }

    public static List<UnresolvedRelation> tables(LogicalPlan plan) {
        return Trees.nodes(plan).stream()
                .filter(UnresolvedRelation.class::isInstance)
                .map(UnresolvedRelation.class::cast)
                .toList();
    }

    public static LogicalPlan withTables(LogicalPlan plan, Function<List<String>, LogicalPlan> resolver) {
        return Trees.rewrite(
                plan,
                node -> node instanceof UnresolvedRelation table
                        ? resolver.apply(Scala.list(table.multipartIdentifier()))
                        : node);
    }

    /** Lets columns be qualified by any tail of the table's name. */
    public static LogicalPlan named(TableName name, LogicalPlan table) {
        return new SubqueryAlias(
                new AliasIdentifier(name.table(), Scala.seq(name.parts().subList(0, 3))), table);
    }

    private static LogicalPlan withoutCtes(Callable<LogicalPlan> parser) {
        return translated(() -> CTESubstitution.apply(parser.call()));
    }

    private static <T> T translated(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception | StackOverflowError e) {
            throw SparkErrors.translate(e);
        }
    }
}
