package io.lakeviews.engine.files;

import com.google.common.collect.Lists;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.classic.SparkSession;

/** Spreads work on files over Spark's tasks, unless it is too little to pay for a job. */
record FileWork(SparkSession session) {
    private static final long DRIVER_BYTES = 4 << 20;
    private static final long TASK_BYTES = 128 << 20;
    private static final long BYTES_PER_OPEN = 16 << 10;

    interface Task<I, O> extends Serializable {
        List<O> run(List<I> items);
    }

    /** Results keep the order of the items. */
    <I, O> List<O> run(List<I> items, Function<I, SourceFile> file, Task<I, O> task) {
        long bytes = items.stream()
                .mapToLong(item -> file.apply(item).size() + BYTES_PER_OPEN)
                .sum();
        if (bytes <= DRIVER_BYTES) {
            return task.run(items);
        }
        int tasks = (int)
                Math.min(items.size(), Math.max(2L * session.sparkContext().defaultParallelism(), bytes / TASK_BYTES));
        return JavaSparkContext.fromSparkContext(session.sparkContext())
                .parallelize(items, tasks)
                .mapPartitions(some -> task.run(Lists.newArrayList(some)).iterator())
                .collect();
    }
}
