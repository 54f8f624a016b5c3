package io.lakeviews.engine.plan;

import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.incremental.ReadSource;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Trees;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/** The leaves that stand for source tables while a query is analysed and optimised. Spark sees nothing of their files. */
final class SourceReads {
    private final SparkSession session;
    /** Each leaf is known by its empty RDD, which survives Spark's rewriting. */
    private final IdentityHashMap<RDD<InternalRow>, ReadSource> reads = new IdentityHashMap<>();

    SourceReads(SparkSession session) {
        this.session = session;
    }

    private record Placeholder(int source, String name) implements Table {
        @Override
        public org.apache.spark.sql.connector.catalog.Column[] columns() {
            return new org.apache.spark.sql.connector.catalog.Column[0];
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ);
        }
    }

    /** For the analyser, which has rules for tables alone: it pads a {@code CHAR} only where it is read from one. */
    static LogicalPlan table(int source, SourceTable table) {
        return new DataSourceV2Relation(
                new Placeholder(source, table.name().toString()),
                DataTypeUtils.toAttributes(table.columns().asNullable()),
                Option.empty(),
                Option.empty(),
                CaseInsensitiveStringMap.empty(),
                Option.empty());
    }

    /** For the optimiser, which would want to plan a scan of each {@link #table}. */
    LogicalPlan asLeaves(LogicalPlan analysed) {
        return Trees.rewrite(
                analysed,
                node -> node instanceof DataSourceV2Relation relation && relation.table() instanceof Placeholder table
                        ? leaf(new ReadSource(table.source(), table.name(), Plans.output(node), List.of()))
                        : node);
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
