package io.lakeviews.engine.incremental;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * The difference between two states of an operator. The same row may come with both signs.
 *
 * @param plan the operator's columns, then {@link #SIGN}
 */
public record Change(LogicalPlan plan, boolean onlyInserts) {
    /** 1 for a row that came, -1 for one that went. */
    public static final Attribute SIGN = Expressions.column("sign", DataTypes.IntegerType);

    public static final Expression IS_INSERT = new GreaterThan(SIGN, Expressions.literal(0));
    public static final Expression IS_DELETE = new LessThan(SIGN, Expressions.literal(0));

    static LogicalPlan signed(LogicalPlan rows, int sign) {
        return Plans.append(rows, Expressions.as(Expressions.literal(sign), SIGN));
    }

    /** From a plan that has these columns and the sign, in any order. */
    static Change of(LogicalPlan plan, List<Attribute> columns, boolean onlyInserts) {
        List<Attribute> available = Plans.output(plan);
        List<Attribute> wanted = Plans.<Attribute>concat(columns, List.of(SIGN)).stream()
                .map(column -> available.get(Expressions.indexOf(available, column)))
                .toList();
        return new Change(wanted.equals(available) ? plan : Plans.project(plan, wanted), onlyInserts);
    }

    static Optional<Change> sum(List<Change> terms) {
        return terms.isEmpty()
                ? Optional.empty()
                : Optional.of(new Change(
                        Plans.union(terms.stream().map(Change::plan).toList()),
                        terms.stream().allMatch(Change::onlyInserts)));
    }
}
