package io.lakeviews.engine.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Builds resolved Catalyst plans. */
public final class Plans {
    private Plans() {}

    public static List<Attribute> output(LogicalPlan plan) {
        return Scala.list(plan.output());
    }

    public static LogicalPlan project(LogicalPlan child, List<? extends NamedExpression> columns) {
        return new Project(Scala.<NamedExpression>seq(columns), child);
    }

    /** The child's columns, then these. */
    public static LogicalPlan append(LogicalPlan child, NamedExpression... columns) {
        return project(child, concat(output(child), List.of(columns)));
    }

    /** The child's columns under the identities of {@code columns}, by position. */
    public static LogicalPlan rename(LogicalPlan child, List<Attribute> columns) {
        List<Attribute> from = output(child);
        return project(
                child,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> Expressions.as(from.get(i), columns.get(i)))
                        .toList());
    }

    public static LogicalPlan join(LogicalPlan left, LogicalPlan right, JoinType type, Optional<Expression> condition) {
        return new Join(left, right, type, Option.apply(condition.orElse(null)), JoinHint.NONE());
    }

    public static LogicalPlan union(List<LogicalPlan> children) {
        return children.size() == 1 ? children.get(0) : new Union(Scala.seq(children), false, false);
    }

    public static LogicalPlan aggregate(
            LogicalPlan child, List<Attribute> keys, List<? extends NamedExpression> values) {
        return new Aggregate(
                Scala.<Expression>seq(keys),
                Scala.seq(Plans.<NamedExpression>concat(keys, values)),
                child,
                Option.empty());
    }

    public static LogicalPlan limit(LogicalPlan child, int rows) {
        return new GlobalLimit(Expressions.literal(rows), new LocalLimit(Expressions.literal(rows), child));
    }

    public static LogicalPlan local(List<Attribute> columns, List<InternalRow> rows) {
        return new LocalRelation(Scala.seq(columns), Scala.seq(rows), false, Option.empty());
    }

    public static LogicalRDD distributed(
            SparkSession session, List<Attribute> columns, RDD<InternalRow> rows, long count) {
        long width = 8
                + columns.stream()
                        .mapToLong(column -> column.dataType().defaultSize())
                        .sum();
        var statistics = new org.apache.spark.sql.catalyst.plans.logical.Statistics(
                scala.math.BigInt.apply(count * width),
                Option.apply(scala.math.BigInt.apply(count)),
                AttributeMap$.MODULE$.empty(),
                false);
        return new LogicalRDD(
                Scala.seq(columns),
                rows,
                new org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning(0),
                Scala.seq(List.of()),
                false,
                Option.empty(),
                session,
                Option.apply(statistics),
                Option.empty());
    }

    public static LogicalPlan withChildren(LogicalPlan node, LogicalPlan... children) {
        return node.withNewChildren(Scala.seq(List.of(children)));
    }

    public static LogicalPlan child(LogicalPlan node) {
        return node.children().head();
    }

    public static StructType schema(List<Attribute> columns) {
        return new StructType(columns.stream()
                .map(column -> new StructField(column.name(), column.dataType(), column.nullable(), column.metadata()))
                .toArray(StructField[]::new));
    }

    public static List<Attribute> columns(StructType schema) {
        return Scala.list(org.apache.spark.sql.catalyst.types.DataTypeUtils.toAttributes(schema)).stream()
                .map(Attribute.class::cast)
                .toList();
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
