package io.lakeviews.engine.plan;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.incremental.ReadSource;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.sql.StatementGuard;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.StructType;

/**
 * A view's constraints, ready to run.
 *
 * @param conditions of the rules, with the clock still in them
 * @param template gives the view's columns from its one leaf, then for each rule whether the row passes
 */
public record Checks(List<Constraint> rules, List<Expression> conditions, LogicalPlan template) {
    private static final String DELTA_RULE = "delta.constraints.";

    /** A row with a corrupt record passes every rule but Delta's, on which other engines rely. */
    static Checks of(
            SparkSession session,
            StructType schema,
            ViewDefinition view,
            Map<String, String> properties,
            BoundClock clock) {
        List<Constraint> rules = Plans.concat(view.constraints(), deltaRules(properties));
        List<Attribute> columns = Plans.columns(schema);
        LogicalPlan leaf = new SourceReads(session).leaf(new ReadSource(0, "", columns, List.of()));
        Expression exempt = exempt(columns, ViewQuery.corruptRecordColumn(view));
        List<Expression> conditions =
                rules.stream().map(rule -> condition(session, leaf, view, rule)).toList();
        NamedExpression[] passes = IntStream.range(0, rules.size())
                .mapToObj(i -> Expressions.as(
                        new Or(
                                i < view.constraints().size() ? exempt : Expressions.literal(false),
                                Expressions.isTrue(conditions.get(i))),
                        rules.get(i).name()))
                .toArray(NamedExpression[]::new);
        return new Checks(
                rules,
                conditions,
                rules.isEmpty()
                        ? leaf
                        : session.sessionState().optimizer().execute(clock.bind(Plans.append(leaf, passes))));
    }

    /** Delta's CHECK constraints, which are table properties. Every writer must enforce them. */
    static List<Constraint> deltaRules(Map<String, String> properties) {
        return new TreeMap<>(properties)
                .entrySet().stream()
                        .filter(property ->
                                property.getKey().toLowerCase(Locale.ROOT).startsWith(DELTA_RULE))
                        .map(property -> new Constraint(property.getKey(), property.getValue(), Constraint.Action.FAIL))
                        .toList();
    }

    /** Whether a rule with one of these actions has such a part. */
    boolean reads(Predicate<Expression> part, Constraint.Action... actions) {
        return IntStream.range(0, rules.size())
                .filter(i -> List.of(actions).contains(rules.get(i).action()))
                .anyMatch(i -> Trees.parts(conditions.get(i)).stream().anyMatch(part));
    }

    static Expression exempt(List<Attribute> columns, Optional<String> exemptColumn) {
        return Expressions.any(columns.stream()
                .filter(column ->
                        exemptColumn.filter(column.name()::equalsIgnoreCase).isPresent())
                .map(IsNotNull::new)
                .toList());
    }

    /** {@code rows} start with the view's columns. */
    public LogicalPlan over(LogicalPlan rows) {
        return rules.isEmpty()
                ? rows
                : Trees.rewrite(
                        template, node -> node instanceof LogicalRDD ? Plans.rename(rows, Plans.output(node)) : node);
    }

    public boolean dropsRows() {
        return rules.stream().anyMatch(rule -> rule.action() == Constraint.Action.DROP);
    }

    private static Expression condition(SparkSession session, LogicalPlan leaf, ViewDefinition view, Constraint rule) {
        LogicalPlan analysed;
        try {
            LogicalPlan parsed = new Filter(ViewQuery.condition(session, view, rule), leaf);
            if (!parsed.subqueries().isEmpty()) {
                throw invalid(rule, "it has a subquery. Join that table in the view's query instead.");
            }
            StatementGuard.checkViewQuery(parsed);
            analysed = ClockSpellings.simplest(SqlText.analyse(session, parsed));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            LakeviewsException cause = SparkErrors.translate(e);
            throw cause.failure().is(ViewError.INVALID_CONSTRAINT)
                    ? cause
                    : invalid(rule, String.valueOf(cause.getMessage()));
        }
        if (!(analysed instanceof Filter filter)
                || !(filter.child() instanceof LogicalRDD)
                || !filter.condition().deterministic()) {
            throw invalid(rule, "it must depend on one row alone, and not be random.");
        }
        return filter.condition();
    }

    private static LakeviewsException invalid(Constraint rule, String why) {
        return new LakeviewsException(
                ViewError.INVALID_CONSTRAINT, "The constraint " + rule.name() + " cannot be used: " + why);
    }
}
