package io.lakeviews.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.lakeviews.engine.scan.SliceScan;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Limits;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.spark.Trees;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers;
import org.apache.spark.sql.catalyst.optimizer.RewriteDistinctAggregates;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.RemoveShuffleFiles$;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Runs the plans of one refresh: on the calling thread if their input is small, otherwise as Spark jobs. The plans
 * are built from optimised parts, so the optimiser is left out. Close it to free the stored results.
 */
public final class Runner implements AutoCloseable {

    private static final long ROWS_PER_GROUPING_TASK = 300_000;

    /** Turns the rows of one task into a result. Rows are reused, so it must copy those that it keeps. */
    public interface Sink<T> extends Serializable {
        T drain(Iterator<InternalRow> rows);
    }

    /** A task's share of a result; the rows are left out if they are too many. */
    private record Share(long count, @Nullable List<InternalRow> rows) implements Serializable {}

    private final SparkSession session;
    private final SparkSession singleTask;
    private final Limits limits;
    private final String attempt = UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    private final List<JavaRDD<InternalRow>> stored = new ArrayList<>();

    public Runner(Sessions sessions, Map<String, String> viewProperties) {
        this.session = sessions.forJobs(viewProperties);
        this.singleTask = sessions.forOneTask(viewProperties);
        this.limits = Limits.from(sessions.operatorSettings());
    }

    /** Marks the files that are written through this runner. */
    public String attempt() {
        return attempt;
    }

    public Rows run(LogicalPlan plan) {
        List<Attribute> columns = Plans.output(plan);
        if (plan instanceof LocalRelation local) {
            return Rows.of(columns, Scala.list(local.data()));
        }
        return inDriver(plan, rows -> share(rows, limits.localRows(), Limits.LOCAL_BYTES, false))
                .map(Share::rows)
                .map(rows -> Rows.of(columns, rows))
                .orElseGet(() -> asJobs(plan, rows -> store(columns, rows.map(InternalRow::copy))));
    }

    /** All rows of a result that the caller knows to be bounded. */
    public List<InternalRow> collect(LogicalPlan plan) {
        return drain(plan, rows -> Lists.newArrayList(Iterators.transform(rows, InternalRow::copy))).stream()
                .flatMap(List::stream)
                .toList();
    }

    /** One result for each task. */
    public <T> List<T> drain(LogicalPlan plan, Sink<T> sink) {
        if (plan instanceof LocalRelation local) {
            return List.of(sink.drain(Scala.list(local.data()).iterator()));
        }
        return inDriver(plan, sink)
                .map(List::of)
                .orElseGet(() -> asJobs(
                        plan,
                        rows -> rows.mapPartitions(
                                        task -> List.of(sink.drain(task)).iterator())
                                .collect()));
    }

    /** Applies a function to parts of the rows, such that rows with equal keys are in one part. */
    public Rows regroup(Rows rows, List<Attribute> keys, Sink<List<InternalRow>> function) {
        if (rows.local().isPresent()) {
            return Rows.of(rows.columns(), function.drain(rows.local().get().iterator()));
        }
        List<Expression> hashable = keys.stream()
                .filter(key -> RowOrdering.isOrderable(key.dataType()))
                .map(Expression.class::cast)
                .toList();
        int tasks = (int) Math.max(session.sparkContext().defaultParallelism(), rows.count() / ROWS_PER_GROUPING_TASK);
        LogicalPlan grouped = hashable.isEmpty()
                ? new Repartition(1, true, rows.plan())
                : new RepartitionByExpression(Scala.seq(hashable), rows.plan(), Option.apply(tasks), Option.empty());
        FlatMapFunction<Iterator<InternalRow>, InternalRow> perTask = task ->
                function.drain(Iterators.transform(task, InternalRow::copy)).iterator();
        return asJobs(grouped, parts -> store(rows.columns(), parts.mapPartitions(perTask)));
    }

    public Rows filter(Rows rows, Expression condition) {
        if (rows.local().isEmpty()) {
            return run(new Filter(condition, rows.plan()));
        }
        Expression bound = Expressions.bind(condition, rows.columns());
        return Rows.of(
                rows.columns(),
                rows.local().get().stream()
                        .filter(row -> Objects.equals(bound.eval(row), true))
                        .toList());
    }

    @Override
    public void close() {
        stored.forEach(rows -> rows.unpersist(false));
    }

    /** The rows in the files that the plan opens, and those that it holds. */
    public static long inputRows(LogicalPlan plan) {
        return Trees.nodes(plan).stream()
                .mapToLong(node -> node instanceof DataSourceV2ScanRelation relation
                                && relation.scan() instanceof SliceScan scan
                        ? scan.rowsOpened()
                        : node instanceof LocalRelation local ? local.data().size() : 0)
                .sum();
    }

    private boolean isSmall(LogicalPlan plan) {
        return inputRows(plan) < limits.driverRows()
                && Trees.nodes(plan).stream().allMatch(node -> node.subqueries().isEmpty() && runsInOneTask(node));
    }

    private static boolean runsInOneTask(LogicalPlan node) {
        return node instanceof DataSourceV2ScanRelation
                || node instanceof LocalRelation
                || node instanceof Project
                || node instanceof Filter
                || node instanceof Join
                || node instanceof Union
                || node instanceof Aggregate
                || node instanceof Window
                || node instanceof WindowGroupLimit
                || node instanceof Generate
                || node instanceof Expand
                || node instanceof Sort
                || node instanceof GlobalLimit
                || node instanceof LocalLimit
                || node instanceof OneRowRelation;
    }

    private <T> Optional<T> inDriver(LogicalPlan plan, Sink<T> sink) {
        return !isSmall(plan)
                ? Optional.empty()
                : singleTask.withActive(() -> InDriver.run(singleTask, prepared(plan), sink::drain));
    }

    private <T> T asJobs(LogicalPlan plan, Function<JavaRDD<InternalRow>, T> action) {
        return session.withActive(() -> {
            LogicalPlan ready = prepared(plan);
            QueryExecution query =
                    new QueryExecution(
                            session,
                            ready,
                            new QueryPlanningTracker(Option.empty()),
                            CommandExecutionMode.SKIP(),
                            RemoveShuffleFiles$.MODULE$,
                            false) {
                        @Override
                        public LogicalPlan optimizedPlan() {
                            return ready;
                        }
                    };
            return SQLExecution.withSQLConfPropagated(
                    session, () -> action.apply(query.toRdd().toJavaRDD()));
        });
    }

    /** The two rules that the planner cannot do without. */
    private static LogicalPlan prepared(LogicalPlan plan) {
        return NormalizeFloatingNumbers.apply(RewriteDistinctAggregates.apply(plan));
    }

    private Rows store(List<Attribute> columns, JavaRDD<InternalRow> rows) {
        stored.add(rows.persist(StorageLevel.MEMORY_AND_DISK()));
        int tasks = Math.max(1, rows.getNumPartitions());
        // Tasks are seldom even, so each may send twice its part.
        long maxRows = 2L * limits.localRows() / tasks;
        List<Share> shares = rows.mapPartitions(
                        task -> List.of(share(task, maxRows, 2 * Limits.LOCAL_BYTES / tasks, true))
                                .iterator())
                .collect();
        if (shares.stream().allMatch(share -> share.rows() != null)) {
            return Rows.of(
                    columns,
                    shares.stream()
                            .flatMap(share -> requireNonNull(share.rows()).stream())
                            .toList());
        }
        long count = shares.stream().mapToLong(Share::count).sum();
        return new Rows(Plans.distributed(session, columns, rows.rdd(), count), count, Optional.empty());
    }

    private static Share share(Iterator<InternalRow> rows, long maxRows, long maxBytes, boolean countAll) {
        List<InternalRow> kept = new ArrayList<>();
        long bytes = 0;
        while (rows.hasNext()) {
            UnsafeRow row = (UnsafeRow) rows.next();
            bytes += row.getSizeInBytes();
            if (kept.size() >= maxRows || bytes > maxBytes) {
                return new Share(kept.size() + 1L + (countAll ? Iterators.size(rows) : 0), null);
            }
            kept.add(row.copy());
        }
        return new Share(kept.size(), kept);
    }
}
