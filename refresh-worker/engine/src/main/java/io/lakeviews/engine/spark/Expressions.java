package io.lakeviews.engine.spark;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SortOrder$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import scala.Option;

/** Builds resolved Catalyst expressions. Nothing coerces their types, so operands must already agree. */
public final class Expressions {
    private Expressions() {}

    public static Attribute column(String name, DataType type) {
        return new AttributeReference(
                name, type, true, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
    }

    /** Under a new identity. */
    public static NamedExpression as(Expression value, String name) {
        return alias(value, name, NamedExpression.newExprId());
    }

    /** Under a new identity, and with this metadata in place of the value's own. */
    public static NamedExpression as(Expression value, String name, Metadata metadata) {
        return new Alias(
                value,
                name,
                NamedExpression.newExprId(),
                Scala.seq(List.of()),
                Option.apply(metadata),
                Scala.seq(List.of()));
    }

    /** Under the identity of an existing column. */
    public static NamedExpression as(Expression value, Attribute column) {
        return alias(value, column.name(), column.exprId());
    }

    public static Expression literal(Object value) {
        return Literal$.MODULE$.apply(value);
    }

    public static Expression nullOf(DataType type) {
        return new Literal(null, type);
    }

    public static Expression cast(Expression value, DataType type) {
        return value.dataType().equals(type) ? value : new Cast(value, type, Option.apply("UTC"), EvalMode.ANSI());
    }

    /** NULL unless the condition holds. */
    public static Expression onlyIf(Expression condition, Expression value) {
        return new If(condition, value, nullOf(value.dataType()));
    }

    public static Expression isTrue(Expression condition) {
        return new EqualNullSafe(condition, literal(true));
    }

    public static Optional<Expression> all(List<? extends Expression> conditions) {
        return conditions.stream().map(Expression.class::cast).reduce(And::new);
    }

    public static Expression any(List<? extends Expression> conditions) {
        return conditions.stream().map(Expression.class::cast).reduce(Or::new).orElse(literal(false));
    }

    public static List<Expression> conjuncts(Expression condition) {
        return condition instanceof And both
                ? Plans.concat(conjuncts(both.left()), conjuncts(both.right()))
                : List.of(condition);
    }

    public static Expression sum(Expression value) {
        return new Sum(value).toAggregateExpression();
    }

    public static Expression count(Expression value) {
        return Count$.MODULE$.apply(value).toAggregateExpression();
    }

    public static SortOrder ascending(Expression value) {
        return SortOrder$.MODULE$.apply(value, Ascending$.MODULE$, Scala.seq(List.of()));
    }

    /** For evaluation against rows of these columns. */
    public static Expression bind(Expression expression, List<Attribute> columns) {
        return Trees.rewrite(
                expression,
                part -> part instanceof Attribute column
                        ? new BoundReference(indexOf(columns, column), column.dataType(), true)
                        : part);
    }

    /** For people to read. */
    public static String text(Expression expression) {
        return com.google.common.base.Ascii.truncate(expression.toString().replaceAll("#\\d+L?", ""), 200, "...");
    }

    public static int indexOf(List<Attribute> columns, Attribute column) {
        return Iterables.indexOf(columns, other -> other.exprId().equals(column.exprId()));
    }

    private static NamedExpression alias(Expression value, String name, ExprId id) {
        return new Alias(value, name, id, Scala.seq(List.of()), Option.empty(), Scala.seq(List.of()));
    }
}
