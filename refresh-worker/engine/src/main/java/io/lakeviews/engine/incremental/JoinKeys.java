package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The equalities of a join's condition, by which rows of one side find their partners on the other. */
record JoinKeys(List<Pair> pairs) {
    record Pair(Expression from, Expression to, boolean nullsMatch) {}

    /** Leads from the left side to the right. */
    static JoinKeys of(Join join) {
        List<Pair> pairs = new ArrayList<>();
        for (Expression part :
                Scala.optional(join.condition()).map(Expressions::conjuncts).orElse(List.of())) {
            if (part instanceof EqualTo || part instanceof EqualNullSafe) {
                BinaryExpression equality = (BinaryExpression) part;
                Pair pair = new Pair(equality.left(), equality.right(), part instanceof EqualNullSafe);
                Stream.of(pair, reversed(pair))
                        .filter(way -> isOver(way.from(), join.left()) && isOver(way.to(), join.right()))
                        .forEach(pairs::add);
            }
        }
        return new JoinKeys(pairs);
    }

    JoinKeys reversed() {
        return new JoinKeys(pairs.stream().map(JoinKeys::reversed).toList());
    }

    boolean canLookUp() {
        return pairs.stream().anyMatch(pair -> Lookup.column(pair.to()).isPresent());
    }

    /** Narrows a lookup on the other side to the rows that can match one of these. */
    Lookup partnersOf(Rows rows, Lookup other) {
        Lookup lookup = other;
        for (Pair pair : pairs) {
            Optional<ValueSet> values = Lookup.column(pair.to()).flatMap(column -> rows.values(pair.from()));
            lookup = values.isEmpty()
                    ? lookup
                    : lookup.and(
                            pair.to(),
                            pair.nullsMatch() ? values.get() : values.get().withoutNull());
        }
        return lookup;
    }

    private static Pair reversed(Pair pair) {
        return new Pair(pair.to(), pair.from(), pair.nullsMatch());
    }

    private static boolean isOver(Expression key, LogicalPlan side) {
        return !key.references().isEmpty() && key.references().subsetOf(side.outputSet());
    }
}
