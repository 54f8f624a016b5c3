package io.lakeviews.engine.plan;

import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Spark plans several DISTINCT aggregates as an expansion into numbered sets, a grouping by their values, and the
 * aggregate over that. It orders the sets and their columns by hash, so differently each time that it plans. The
 * grouping's rows are stored, so here they get the order in which the query uses them.
 */
final class DistinctSets {
    private DistinctSets() {}

    /** Where the set's number stands, if this is such an expansion, still in Spark's order. */
    static OptionalInt numbering(Expand expand) {
        List<Attribute> columns = Plans.output(expand);
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name().equals("gid")
                        && !columns.get(i).nullable()
                        && Scala.list(expand.projections()).stream().allMatch(row -> row.apply(i) instanceof Literal))
                .findFirst();
    }

    /** Empty unless this is the aggregate at the top of such a plan. */
    static Optional<LogicalPlan> ordered(LogicalPlan node) {
        return node instanceof Aggregate top
                        && top.child() instanceof Aggregate values
                        && values.child() instanceof Expand expand
                ? numbering(expand).stream()
                        .mapToObj(at -> ordered(top, values, expand, at))
                        .findFirst()
                : Optional.empty();
    }

    private static LogicalPlan ordered(Aggregate top, Aggregate values, Expand expand, int at) {
        Attribute sparksSet = Plans.output(expand).get(at);
        List<Expression> used = Scala.list(top.expressions()).stream()
                .flatMap(expression -> Trees.parts(expression).stream())
                .toList();
        List<Expression> numbers = used.stream()
                .filter(part -> selects(part, sparksSet))
                .map(part -> ((EqualTo) part).right())
                .distinct()
                .toList();
        // Not Spark's type, so that rows which were stored in its order never fit.
        Attribute set = Expressions.column("set", DataTypes.ShortType);
        UnaryOperator<Expression> renumbered = number -> Expressions.literal((short) numbers.indexOf(number));

        LogicalPlan sets = new Expand(
                Scala.seq(Scala.list(expand.projections()).stream()
                        .map(row -> Scala.seq(replaced(Scala.list(row), at, renumbered.apply(row.apply(at)))))
                        .toList()),
                Scala.seq(replaced(Plans.output(expand), at, set)),
                expand.child());
        List<Attribute> grouping = Scala.list(values.groupingExpressions()).stream()
                .map(Attribute.class::cast)
                .toList();
        List<Attribute> keys = used.stream()
                .filter(part -> part instanceof Attribute && !part.semanticEquals(sparksSet))
                .flatMap(part -> grouping.stream().filter(part::semanticEquals))
                .distinct()
                .toList();
        LogicalPlan grouped = Plans.aggregate(
                sets,
                Plans.concat(keys, List.of(set)),
                Scala.list(values.aggregateExpressions()).stream()
                        .filter(column -> !(column instanceof Attribute))
                        .toList());
        return Trees.rewriteExpressions(
                Plans.withChildren(top, grouped),
                part -> selects(part, sparksSet) ? new EqualTo(set, renumbered.apply(((EqualTo) part).right())) : part);
    }

    private static boolean selects(Expression part, Attribute set) {
        return part instanceof EqualTo test && test.left().semanticEquals(set);
    }

    private static <T> List<T> replaced(List<T> items, int index, T item) {
        List<T> copy = new ArrayList<>(items);
        copy.set(index, item);
        return copy;
    }
}
