package io.lakeviews.engine.plan;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.ColumnPruning;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * What makes a query give other rows for the same sources.
 *
 * @param alwaysFull why that rules out every incremental refresh, if it does
 */
record Volatility(ViewClock clock, Optional<Explained> alwaysFull) {
    /** {@code query} has its CTEs inlined where Spark would. */
    static Volatility of(LogicalPlan query, List<Integer> stamps, Checks checks, ZoneId zone) {
        List<Attribute> columns = Plans.output(query);
        LogicalPlan unstamped = pruned(Plans.project(
                query,
                IntStream.range(0, columns.size())
                        .filter(i -> !stamps.contains(i))
                        .mapToObj(columns::get)
                        .toList()));
        Optional<Explained> alwaysFull = alwaysFull(query, unstamped, checks);
        boolean readsDate = checks.reads(BoundClock::isDate, Constraint.Action.values())
                || Trees.expressions(unstamped).anyMatch(BoundClock::isDate);
        ValueFlow varying =
                new ValueFlow(query, part -> BoundClock.isTime(part) || BoundClock.isDate(part) || isRandom(part));
        return new Volatility(
                new ViewClock(
                        alwaysFull.isPresent() ? ClockUse.TIME : readsDate ? ClockUse.DATE : ClockUse.NONE,
                        readsDate,
                        checks.reads(BoundClock::isTime, Constraint.Action.DROP)
                                || !new ValueFlow(unstamped, BoundClock::isTime).isOnlyShown(),
                        IntStream.range(0, columns.size())
                                .filter(i -> stamps.contains(i) || varying.reaches(columns.get(i)))
                                .boxed()
                                .toList(),
                        zone),
                alwaysFull);
    }

    private static Optional<Explained> alwaysFull(LogicalPlan query, LogicalPlan unstamped, Checks checks) {
        if (checks.reads(BoundClock::isTime, Constraint.Action.values())) {
            return Optional.of(new Explained(
                    Reason.READS_TIME, "A constraint reads the time of day. Compare with current_date() instead."));
        }
        if (Trees.expressions(unstamped).anyMatch(BoundClock::isTime)) {
            return Optional.of(new Explained(
                    Reason.READS_TIME,
                    "The query reads the time of day. If a column only says when a row was written, name it in "
                            + ViewProperties.STAMP_COLUMNS + "."));
        }
        return Trees.expressions(query)
                .filter(Volatility::isRandom)
                .findFirst()
                .map(call -> new Explained(
                        Reason.NON_DETERMINISTIC,
                        call.prettyName()
                                + "() gives another value each time. Derive the value from the row, as with a hash."));
    }

    private static boolean isRandom(Expression part) {
        return !part.deterministic()
                && !(part instanceof SubqueryExpression)
                && Scala.list(part.children()).stream().allMatch(Expression::deterministic);
    }

    /** Without what does not reach the output. */
    private static LogicalPlan pruned(LogicalPlan plan) {
        LogicalPlan next = ColumnPruning.apply(EliminateSubqueryAliases.apply(plan));
        return next.fastEquals(plan) ? plan : pruned(next);
    }
}
