package io.lakeviews.engine.sql;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.spark.Trees;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.PlanWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;

/** Keeps SQL inside the lake, by what its parsed plan holds. */
public final class StatementGuard {
    private static final Set<String> REFUSED_FUNCTIONS = Set.of(
            "reflect",
            "try_reflect",
            "java_method",
            "from_avro",
            "to_avro",
            "from_protobuf",
            "to_protobuf",
            "table_changes_by_path",
            "python_worker_logs");
    private static final Set<String> TABLE_FUNCTIONS = Set.of(
            "range",
            "explode",
            "explode_outer",
            "posexplode",
            "posexplode_outer",
            "inline",
            "inline_outer",
            "stack",
            "json_tuple",
            "variant_explode",
            "variant_explode_outer",
            "sql_keywords",
            "collations");
    /** These make Spark open a file that the SQL names. */
    private static final Set<String> XML_READERS = Set.of("from_xml", "schema_of_xml");

    private StatementGuard() {}

    public static void checkViewQuery(LogicalPlan query) {
        checkQuery(query);
        for (LogicalPlan node : Trees.nodes(query)) {
            if (node instanceof RelationTimeTravel || isChangeFeed(node)) {
                throw new LakeviewsException(
                        ViewError.TIME_TRAVEL_IN_VIEW,
                        "A view follows the latest version of its sources. Remove VERSION AS OF, TIMESTAMP AS OF or table_changes.");
            }
        }
    }

    public static boolean isChangeFeed(LogicalPlan node) {
        return node instanceof UnresolvedTableValuedFunction call
                && call.name().last().equalsIgnoreCase("table_changes");
    }

    public static void checkQuery(LogicalPlan plan) {
        for (LogicalPlan node : Trees.nodes(plan)) {
            if (node instanceof ScriptTransformation) {
                throw refused("TRANSFORM");
            }
            if (node instanceof UnresolvedTableValuedFunction call
                    && !isChangeFeed(call)
                    && !TABLE_FUNCTIONS.contains(call.name().last().toLowerCase(Locale.ROOT))) {
                throw refused("The table function " + call.name().last());
            }
            // A name that is computed later would pass by these checks and the lake's resolver.
            if (node instanceof PlanWithUnresolvedIdentifier) {
                throw refused("IDENTIFIER with an expression");
            }
        }
        Trees.expressions(plan).forEach(StatementGuard::check);
    }

    public static LakeviewsException refused(String what) {
        return new LakeviewsException(
                SqlError.STATEMENT_NOT_ALLOWED,
                what + " is not allowed: SQL here works on the lake's tables, by name, with built-in functions.");
    }

    private static void check(Expression part) {
        if (part instanceof ExpressionWithUnresolvedIdentifier) {
            throw refused("IDENTIFIER with an expression");
        }
        if (part instanceof UnresolvedFunction call) {
            String name = call.nameParts().last().toLowerCase(Locale.ROOT);
            if (REFUSED_FUNCTIONS.contains(name)
                    || (XML_READERS.contains(name) && call.arguments().size() > (name.equals("from_xml") ? 2 : 1))) {
                throw refused(name + (XML_READERS.contains(name) ? " with options" : ""));
            }
        }
    }
}
