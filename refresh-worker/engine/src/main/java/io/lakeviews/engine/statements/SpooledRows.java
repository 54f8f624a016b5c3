package io.lakeviews.engine.statements;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.spark.Cancellation;
import io.lakeviews.engine.spark.Scala;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BlockResult;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.reflect.ClassTag$;

/**
 * Reads a result of any size in order. Tasks write a few partitions at a time to Spark's scratch disk, and the caller
 * reads them from there. Spark's own iterator would hold a whole partition in memory; and a task that handed its rows
 * over directly would keep its slot from the refreshes for as long as a slow client takes.
 */
final class SpooledRows {
    private static final int BATCH_CHARACTERS = 64 << 10;

    record Batch(List<List<@Nullable Object>> rows) {}

    private SpooledRows() {}

    static void read(QueryExecution query, Consumer<List<List<@Nullable Object>>> reader) {
        StructType schema = query.analyzed().schema();
        JavaRDD<String> batches = query.toRdd()
                .toJavaRDD()
                .mapPartitions(rows -> batches(rows, schema))
                .persist(StorageLevel.DISK_ONLY());
        try {
            JavaRDD<String> written = batches.filter(batch -> false);
            for (List<Integer> partitions : Lists.partition(
                    IntStream.range(0, batches.getNumPartitions()).boxed().toList(),
                    batches.context().defaultParallelism())) {
                written.collectPartitions(Ints.toArray(partitions));
                partitions.forEach(partition -> read(new RDDBlockId(batches.id(), partition), reader));
            }
        } finally {
            batches.unpersist(false);
        }
    }

    private static void read(BlockId block, Consumer<List<List<@Nullable Object>>> reader) {
        BlockManager blocks = SparkEnv.get().blockManager();
        BlockResult stored = Scala.optional(blocks.get(block, ClassTag$.MODULE$.AnyRef()))
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.UNAVAILABLE,
                        "An executor was lost with a part of the result. Run the query again."));
        try {
            while (stored.data().hasNext()) {
                Cancellation.check();
                reader.accept(
                        Json.read((String) stored.data().next(), Batch.class).rows());
            }
        } catch (RuntimeException e) {
            // Spark unlocks a block of this process only at its end, and never deletes a locked one.
            if (blocks.getStatus(block).isDefined()) {
                blocks.releaseLock(block, Option.empty());
            }
            throw e;
        }
        blocks.master().removeBlock(block);
    }

    /** Each is the JSON of a {@link Batch}, which is cut by its length since rows may be of any size. */
    private static Iterator<String> batches(Iterator<InternalRow> rows, StructType schema) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable String computeNext() {
                if (!rows.hasNext()) {
                    return endOfData();
                }
                StringJoiner batch = new StringJoiner(",", "{\"rows\":[", "]}");
                while (batch.length() < BATCH_CHARACTERS && rows.hasNext()) {
                    batch.add(Json.write(Results.cells(rows.next(), schema)));
                }
                return batch.toString();
            }
        };
    }
}
