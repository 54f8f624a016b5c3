package io.lakeviews.engine.spark;

import java.util.Set;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.ExtendedAnalysisException;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import scala.Option;

/** What to tell a user whose statement fails in ANSI mode, and would not without it. */
final class AnsiAdvice {
    private static final Set<String> ABOUT_VALUES = Set.of(
            "CAST_INVALID_INPUT",
            "CAST_OVERFLOW",
            "ARITHMETIC_OVERFLOW",
            "BINARY_ARITHMETIC_OVERFLOW",
            "DIVIDE_BY_ZERO",
            "REMAINDER_BY_ZERO",
            "NUMERIC_VALUE_OUT_OF_RANGE",
            "CANNOT_PARSE_TIMESTAMP",
            "DATETIME_FIELD_OUT_OF_BOUNDS",
            "ILLEGAL_DAY_OF_WEEK",
            "INVALID_ARRAY_INDEX",
            "INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
            "INVALID_FRACTION_OF_SECOND",
            "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
            "INVALID_URL");
    private static final Set<String> ABOUT_TYPES = Set.of("DATATYPE_MISMATCH", "INCOMPATIBLE_COLUMN_TYPE");
    private static final String OR_SWITCH = ", or give the lakehouse the behaviour of Fabric Runtime 1.3 with:"
            + " ALTER LAKEHOUSE <name> SET PROPERTIES ('mlv.spark.sql.ansi.enabled' = 'false')";

    private AnsiAdvice() {}

    /** A line to follow the message, or nothing. */
    static String on(SparkThrowable failure, String condition) {
        if (ABOUT_VALUES.contains(condition)) {
            return "\nANSI mode is on. Use try_cast (or try_divide, try_add, ...) to get NULL instead" + OR_SWITCH;
        }
        return ABOUT_TYPES.contains(condition)
                        && failure instanceof ExtendedAnalysisException analysis
                        && analysis.plan().isDefined()
                        && fitsWithoutAnsi(analysis.plan().get())
                ? "\nANSI mode is on. Give the values fitting types, with cast or try_cast" + OR_SWITCH
                : "";
    }

    /** The two modes differ in many conversions, so Spark is asked. */
    private static boolean fitsWithoutAnsi(LogicalPlan plan) {
        try {
            SparkSession lenient = SparkSession.active().newSession();
            lenient.conf().set("spark.sql.ansi.enabled", "false");
            Analyzer analyzer = lenient.sessionState().analyzer();
            lenient.withActive(() -> analyzer.executeAndCheck(
                    Trees.rewrite(plan, node -> Trees.rewriteExpressions(node, part -> afresh(part, analyzer))),
                    new QueryPlanningTracker(Option.empty())));
            return true;
        } catch (Exception failsThereToo) { // Scala throws checked exceptions undeclared.
            return false;
        }
    }

    /** A cast keeps the mode in which it was parsed, and Spark does not return to a subquery that it gave up on. */
    private static Expression afresh(Expression part, Analyzer analyzer) {
        if (part instanceof Cast cast) {
            return new Cast(cast.child(), cast.dataType(), cast.timeZoneId(), EvalMode.LEGACY());
        }
        return part instanceof SubqueryExpression subquery
                ? subquery.withNewPlan(analyzer.execute(subquery.plan()))
                : part;
    }
}
