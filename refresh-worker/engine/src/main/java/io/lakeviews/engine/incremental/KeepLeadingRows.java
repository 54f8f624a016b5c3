package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.write.Stored;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * The input of a LIMIT, cut to the limit and a reserve. No row outside it comes before a row inside it, so the input
 * is read again only when deletes have used the reserve up.
 *
 * @param cut the same in every stored row: whether the input has rows beyond them
 */
public record KeepLeadingRows(Operator input, List<SortOrder> order, int limit, Attribute cut) implements Stage {
    /** The driver holds the rows, so a larger limit keeps no reserve. */
    public static final int MAX_LIMIT = 50_000;

    private static final int MIN_RESERVE = 1000;

    /** The input itself if it is already stored. */
    public static Operator over(Operator input, List<SortOrder> order, int limit) {
        return limit > MAX_LIMIT || ReadSource.unstaged(input).findAny().isEmpty()
                ? input
                : new KeepLeadingRows(input, order, limit, Expressions.column("cut", DataTypes.BooleanType));
    }

    public static LogicalPlan first(LogicalPlan rows, List<SortOrder> order, int limit) {
        return Plans.limit(order.isEmpty() ? rows : new Sort(Scala.seq(order), true, rows, Option.empty()), limit);
    }

    @Override
    public List<Attribute> output() {
        return Plans.concat(input.output(), List.of(cut));
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }

    @Override
    public LogicalPlan compute(Pass pass) {
        return marked(
                pass.runner().collect(first(input.rows(pass, Moment.NEW, Lookup.EVERYTHING), order, capacity())),
                false);
    }

    @Override
    public Optional<Rows> revise(Pass pass, Stored stored) {
        return pass.change(input).map(change -> {
            Runner runner = pass.runner();
            List<Attribute> positioned = Plans.concat(output(), List.of(Scanner.POSITION));
            LogicalPlan scan = stored.scan(pass.scanner(), output(), positioned, Lookup.EVERYTHING);
            List<InternalRow> old = runner.collect(scan);
            LogicalPlan oldRows = Plans.local(Plans.output(scan), old);
            // With nothing deleted, only the first of the new rows can get in.
            LogicalPlan changed = change.onlyInserts()
                    ? Plans.local(Plans.output(change.plan()), runner.collect(first(change.plan(), order, capacity())))
                    : change.plan();
            Rows net = Netting.cancel(
                    runner,
                    runner.run(Plans.union(List.of(Change.signed(Plans.project(oldRows, input.output()), 1), changed))),
                    input.output());
            List<InternalRow> leading = runner.collect(
                    first(Plans.project(new Filter(Change.IS_INSERT, net.plan()), input.output()), order, capacity()));
            boolean wasCut =
                    !old.isEmpty() && old.get(0).getBoolean(input.output().size());
            if (wasCut) {
                // Past the last stored row there may be rows that we have never seen.
                Comparator<InternalRow> ordering = new InterpretedOrdering(Scala.seq(order), Scala.seq(input.output()));
                InternalRow last = Collections.max(old, ordering);
                leading = leading.stream()
                        .filter(row -> ordering.compare(row, last) <= 0)
                        .toList();
            }
            boolean usedUp = wasCut && leading.size() < limit;
            if (usedUp) {
                pass.beforeRecomputing(input, "Deletes used up the rows kept in reserve behind LIMIT " + limit + ".");
            }
            return Netting.cancel(
                    runner,
                    runner.run(Netting.against(usedUp ? compute(pass) : marked(leading, wasCut), oldRows)),
                    output());
        });
    }

    @Override
    public Description describe() {
        return new Description(
                "Reserve for LIMIT " + limit,
                "Changed rows join and leave it. Its input is read again if deletes use it up.",
                "The first " + capacity() + " rows");
    }

    private int capacity() {
        return limit + Math.max(limit, MIN_RESERVE);
    }

    private LogicalPlan marked(List<InternalRow> rows, boolean wasCut) {
        return Plans.append(
                Plans.local(input.output(), rows),
                Expressions.as(Expressions.literal(wasCut || rows.size() == capacity()), cut));
    }
}
