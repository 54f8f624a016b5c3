package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Any join whose result is a sum over its left rows: inner, cross, left outer, semi, anti, existence and scalar.
 *
 * <p>Changed left rows are joined to the new right side. For a change on the right, an inner join adds old(A) JOIN
 * change(B). The others take the old left rows that match a changed right row, and give their result against the new
 * right side less that against the old. The condition itself decides what matches, so its rule for NULLs holds, as
 * does that of NOT IN.
 */
public record PropagateThroughJoin(Join node, Operator left, Operator right) implements Operator {
    @Override
    public List<Attribute> output() {
        return Plans.output(node);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(left, right);
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        JoinKeys keys = JoinKeys.of(node);
        Lookup onLeft = lookup.within(left.output());
        // A row padded with NULLs has no right row to be found by.
        Lookup onRight = isInner()
                ? lookup.within(right.output())
                : node.joinType() == LeftOuter$.MODULE$
                        ? lookup.within(right.output()).without(ValueSet::hasNull)
                        : Lookup.EVERYTHING;
        if (!onLeft.isEverything() && keys.canLookUp()) {
            Rows found = pass.runner().run(left.rows(pass, moment, onLeft));
            return join(
                    found.plan(),
                    right.rows(pass, moment, keys.partnersOf(found, isInner() ? onRight : Lookup.EVERYTHING)));
        }
        if (!onRight.isEverything() && keys.reversed().canLookUp()) {
            Rows found = pass.runner().run(right.rows(pass, moment, onRight));
            return Plans.join(
                    left.rows(pass, moment, keys.reversed().partnersOf(found, onLeft)),
                    found.plan(),
                    Inner$.MODULE$,
                    Scala.optional(node.condition()));
        }
        return join(left.rows(pass, moment, onLeft), right.rows(pass, moment, isInner() ? onRight : Lookup.EVERYTHING));
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        JoinKeys keys = JoinKeys.of(node);
        List<Change> terms = new ArrayList<>();
        pass.changedRows(left)
                .ifPresent(changed -> terms.add(Change.of(
                        join(changed.plan(), right.rows(pass, Moment.NEW, keys.partnersOf(changed, Lookup.EVERYTHING))),
                        output(),
                        onlyInserts(pass, left))));
        pass.changedRows(right).ifPresent(changed -> {
            LogicalPlan candidates =
                    left.rows(pass, Moment.OLD, keys.reversed().partnersOf(changed, Lookup.EVERYTHING));
            if (isInner()) {
                terms.add(Change.of(join(candidates, changed.plan()), output(), onlyInserts(pass, right)));
                return;
            }
            Rows affected = pass.runner()
                    .run(Plans.join(candidates, changed.plan(), LeftSemi$.MODULE$, Scala.optional(node.condition())));
            if (!affected.isEmpty()) {
                Lookup partners = keys.partnersOf(affected, Lookup.EVERYTHING);
                terms.add(new Change(
                        Change.signed(join(affected.plan(), right.rows(pass, Moment.NEW, partners)), 1), false));
                terms.add(new Change(
                        Change.signed(join(affected.plan(), right.rows(pass, Moment.OLD, partners)), -1), false));
            }
        });
        return Change.sum(terms);
    }

    @Override
    public Description describe() {
        String kind = node.joinType() instanceof ExistenceJoin
                ? "EXISTS"
                : node.joinType().sql();
        String rule = isInner()
                ? "Changed rows of each side are joined to the other."
                : "Changed left rows are joined; left rows that match a changed right row are joined again.";
        return new Description(
                kind + " join"
                        + Scala.optional(node.condition())
                                .map(condition -> " on " + Expressions.text(condition))
                                .orElse(""),
                rule
                        + (JoinKeys.of(node).canLookUp()
                                ? " Partners are looked up by key."
                                : " With no equality on whole numbers, dates or text, the other side is read whole."),
                "");
    }

    private boolean isInner() {
        return node.joinType() instanceof InnerLike;
    }

    private LogicalPlan join(LogicalPlan leftRows, LogicalPlan rightRows) {
        return Plans.withChildren(node, leftRows, rightRows);
    }

    private static boolean onlyInserts(Pass pass, Operator side) {
        return pass.change(side).orElseThrow().onlyInserts();
    }
}
