package io.lakeviews.engine.run;

import com.google.common.collect.Iterators;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollapseCodegenStages;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.EnsureRequirements;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs Spark's own physical plan on the calling thread, as one task. That spares a small query the scheduler, the
 * shuffles and the broadcasts, which would cost it more than its rows do.
 */
final class InDriver {
    /** Far from the ids of real tasks, with which they share a memory manager. */
    private static final AtomicLong TASK_IDS = new AtomicLong(1L << 50);

    private static final HintInfo BUILD =
            new HintInfo(Option.apply(org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$.MODULE$));

    private InDriver() {}

    /** Empty, with nothing read, if an operator shuffles inside itself: only the scheduler can run that. */
    static <T> Optional<T> run(SparkSession session, LogicalPlan plan, Function<Iterator<InternalRow>, T> reader) {
        SparkContext spark = session.sparkContext();
        // With a call site set, Spark does not walk the stack for each RDD.
        spark.setLocalProperty("callSite.short", "refresh");
        spark.setLocalProperty("callSite.long", "refresh");
        RDD<InternalRow> rows = physical(session, plan).execute();
        if (shuffles(rows)) {
            return Optional.empty();
        }
        org.apache.spark.Partition[] partitions = rows.partitions();
        long id = TASK_IDS.incrementAndGet();
        TaskMemoryManager memory = new TaskMemoryManager(SparkEnv.get().memoryManager(), id);
        TaskContextImpl task = new TaskContextImpl(
                0,
                0,
                0,
                id,
                0,
                1,
                memory,
                new Properties(),
                SparkEnv.get().metricsSystem(),
                TaskMetrics.empty(),
                1,
                Scala.scalaMap(Map.of()));
        // Spark takes a thread with a task for an executor, and would not find the session's settings.
        return SQLConf.withExistingConf(session.sessionState().conf(), () -> {
            SparkEnv.get().blockManager().registerTask(id);
            TaskContext$.MODULE$.setTaskContext(task);
            try {
                return Optional.of(reader.apply(Iterators.concat(Arrays.stream(partitions)
                        .map(partition -> CollectionConverters.asJava(rows.iterator(partition, task)))
                        .iterator())));
            } finally {
                try {
                    task.markTaskCompleted(Option.empty());
                } finally {
                    TaskContext$.MODULE$.unset();
                    SparkEnv.get().blockManager().releaseAllLocksForTask(id);
                    memory.cleanUpAllAllocatedMemory();
                }
            }
        });
    }

    private static boolean shuffles(RDD<?> rows) {
        return Scala.list(rows.dependencies()).stream()
                .anyMatch(parent -> parent instanceof ShuffleDependency || shuffles(parent.rdd()));
    }

    private static SparkPlan physical(SparkSession session, LogicalPlan plan) {
        LogicalPlan hinted = plan.transformUp(Trees.total(node -> node instanceof Join join ? hashJoin(join) : node));
        SparkPlan physical =
                QueryExecution.createSparkPlan(session.sessionState().planner(), hinted);
        physical = new EnsureRequirements(true, Option.empty()).apply(physical);
        physical = physical.transformUp(Trees.total(InDriver::unshuffled));
        physical = new ApplyColumnarRulesAndInsertTransitions(Scala.seq(List.of()), false).apply(physical);
        return new CollapseCodegenStages(new AtomicInteger()).apply(physical);
    }

    private static SparkPlan unshuffled(SparkPlan node) {
        if (node instanceof TakeOrderedAndProjectExec || node instanceof CollectLimitExec) {
            // These shuffle on their own unless their input is one partition.
            return node.mapChildren(child -> new CoalesceExec(1, child));
        }
        return node instanceof ShuffleExchangeExec shuffle ? new CoalesceExec(1, shuffle.child()) : node;
    }

    private static LogicalPlan hashJoin(Join join) {
        return new Join(
                join.left(),
                join.right(),
                join.joinType(),
                join.condition(),
                new JoinHint(Option.apply(BUILD), Option.apply(BUILD)));
    }
}
