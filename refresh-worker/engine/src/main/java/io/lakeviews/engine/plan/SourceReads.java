package io.lakeviews.engine.plan;

import io.lakeviews.engine.incremental.ReadSource;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Trees;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.LogicalRDD;

/** The leaves that stand for source tables while a query is analysed and optimised. Spark sees nothing of their files. */
final class SourceReads {
    private final SparkSession session;
    /** Each leaf is known by its empty RDD, which survives Spark's rewriting. */
    private final IdentityHashMap<RDD<InternalRow>, ReadSource> reads = new IdentityHashMap<>();

    SourceReads(SparkSession session) {
        this.session = session;
    }

    LogicalPlan leaf(ReadSource read) {
        RDD<InternalRow> marker = session.sparkContext().emptyRDD(scala.reflect.ClassTag.apply(InternalRow.class));
        reads.put(marker, read);
        return Plans.distributed(session, read.output(), marker, Integer.MAX_VALUE);
    }

    Optional<ReadSource> of(LogicalPlan node) {
        return node instanceof LogicalRDD leaf
                ? Optional.ofNullable(reads.get(leaf.rdd()))
                        .map(read -> new ReadSource(read.source(), read.name(), Plans.output(leaf), read.filters()))
                : Optional.empty();
    }

    /** Gives each leaf of an optimised plan the filter above it, and only the columns that are used. */
    LogicalPlan narrowed(LogicalPlan plan) {
        return Trees.rewrite(plan, node -> {
            if (node instanceof Filter filter) {
                return of(filter.child())
                        .map(read -> Plans.withChildren(
                                node,
                                leaf(new ReadSource(
                                        read.source(),
                                        read.name(),
                                        read.output(),
                                        Expressions.conjuncts(filter.condition())))))
                        .orElse(node);
            }
            if (node instanceof Project project) {
                return Plans.withChildren(
                        node,
                        project.child() instanceof Filter filter
                                ? Plans.withChildren(
                                        filter,
                                        keeping(
                                                filter.child(),
                                                project.references().$plus$plus(filter.references())))
                                : keeping(project.child(), project.references()));
            }
            return node;
        });
    }

    private LogicalPlan keeping(LogicalPlan node, AttributeSet used) {
        return of(node).map(read -> leaf(new ReadSource(
                        read.source(),
                        read.name(),
                        read.output().stream()
                                .filter(column -> used.contains((NamedExpression) column))
                                .toList(),
                        read.filters())))
                .orElse(node);
    }
}
