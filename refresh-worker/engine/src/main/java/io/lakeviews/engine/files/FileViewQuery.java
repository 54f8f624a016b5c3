package io.lakeviews.engine.files;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Gives a file view's SELECT, which has no FROM, its landing table to read. */
public final class FileViewQuery {
    private static final Set<String> CLOCKS = Set.of("current_timestamp", "now");

    private FileViewQuery() {}

    public static LogicalPlan over(LogicalPlan parsed, LogicalPlan landing) {
        if (!SqlText.tables(parsed).isEmpty()) {
            throw new LakeviewsException(
                    ViewError.INVALID_DEFINITION,
                    "The SELECT of a file view reads the files, and has no FROM. Join other tables in a second view.");
        }
        List<Attribute> all = Plans.output(landing);
        List<Attribute> visible = all.subList(0, all.size() - 1);
        Attribute loadedAt = all.get(all.size() - 1);
        if (parsed instanceof Project select) {
            LogicalPlan stamped = Trees.rewriteExpressions(parsed, part -> isClock(part) ? loadedAt : part);
            if (!stamped.equals(parsed) && Trees.expressions(parsed).noneMatch(FileViewQuery::isAggregate)) {
                List<NamedExpression> stampedColumns = Scala.list(((Project) stamped).projectList());
                List<NamedExpression> columns = new ArrayList<>();
                for (NamedExpression column : stampedColumns) {
                    columns.addAll(
                            column instanceof UnresolvedStar
                                    ? visible
                                    : List.of(
                                            column instanceof UnresolvedAlias unnamed
                                                            && unnamed.child().equals(loadedAt)
                                                    ? Expressions.as(loadedAt, "current_timestamp()")
                                                    : column));
                }
                return Plans.project(reading(select.child(), landing), columns);
            }
        }
        return reading(parsed, Plans.project(landing, visible));
    }

    private static LogicalPlan reading(LogicalPlan parsed, LogicalPlan rows) {
        return parsed.transformUp(Trees.total(node -> node instanceof OneRowRelation ? rows : node));
    }

    private static boolean isClock(Expression part) {
        return part instanceof CurrentTimestamp
                || (part instanceof UnresolvedFunction call
                        && CLOCKS.contains(call.nameParts().last().toLowerCase(Locale.ROOT)))
                || (part instanceof UnresolvedAttribute name && name.name().equalsIgnoreCase("current_timestamp"));
    }

    private static boolean isAggregate(Expression part) {
        return part instanceof UnresolvedFunction call
                && Scala.optional(FunctionRegistry$.MODULE$
                                .builtin()
                                .lookupFunction(
                                        new FunctionIdentifier(call.nameParts().last())))
                        .filter(function -> function.getGroup().equals("agg_funcs"))
                        .isPresent();
    }
}
