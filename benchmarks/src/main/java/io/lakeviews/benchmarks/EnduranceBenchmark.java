package io.lakeviews.benchmarks;

import com.google.common.base.Preconditions;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.lake.FolderListing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;

/** Whether the 2,000th small refresh costs what the 100th did. */
final class EnduranceBenchmark {
    private static final int WINDOW = 50;
    private static final int CHANGED_ROWS = 1000;

    private final Bench bench;
    private final DeltaTables tables = new DeltaTables(LocalDisk.hadoop());

    EnduranceBenchmark(Bench bench) {
        this.bench = bench;
    }

    void run(long seed, int refreshes) {
        Datasets.tpch(bench, 1, Set.of("lineitem", "orders")::contains);
        List<ViewCase> views = ViewCase.ALL.subList(0, 2);
        views.forEach(view -> bench.create(view.name(), view.query(), ""));
        Random random = new Random(seed);
        List<InternalRow> lines = bench.read("lineitem")
                .limit(CHANGED_ROWS)
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .map(InternalRow::copy)
                .collect();
        Timings timings = new Timings();
        Timings.header(
                "Both views after an append",
                "refresh",
                "ms",
                "heap after GC (MB)",
                "files in the views",
                "hidden files");
        for (int round = 1; round <= refreshes; round++) {
            // Order keys repeat their pattern every 32.
            append(lines, 32L * random.nextInt(180_000));
            String label = Integer.toString((round - 1) / WINDOW);
            timings.time(
                    label,
                    () -> Bench.checkEqual(
                            "The policy",
                            "IncrementalRefresh",
                            String.valueOf(bench.sql("REFRESH MATERIALIZED LAKE VIEW sums")
                                    .get("RefreshPolicy"))));
            if (round == 2 * WINDOW || round % (10 * WINDOW) == 0) {
                Timings.row(
                        round,
                        timings.median(label),
                        bench.liveHeapMegabytes(),
                        views.stream()
                                .mapToInt(view -> latest(view.name()).files().size())
                                .sum(),
                        FolderListing.of(bench.lake
                                        .lakehouse(NameContext.DEFAULT)
                                        .resolve("_lakeviews"))
                                .size());
            }
        }
        bench.spark
                .sql(views.get(0).over(Map.of("lineitem", bench.delta("lineitem"), "orders", bench.delta("orders"))))
                .createOrReplaceTempView("joined");
        Bench.checkEqual(
                "sums",
                Bench.digest(bench.read("sums")),
                Bench.digest(bench.spark.sql(views.get(1).query())));
    }

    /** Spark's own INSERT would take far longer than the refreshes. */
    private void append(List<InternalRow> lines, long shift) {
        TableState table = latest("lineitem");
        try (RowWriter writer = new RowWriter(RowWriter.Spec.of(table.layout(), "", "0"))) {
            for (InternalRow line : lines) {
                InternalRow moved = line.copy();
                moved.setLong(0, line.getLong(0) % 100_000 + shift);
                writer.write(moved);
            }
            Preconditions.checkState(tables.commit(new Commit(table.root(), Optional.of(table), "WRITE")
                            .change(FileChange.replacing(List.of(), writer.finish())))
                    .isPresent());
        }
    }

    private TableState latest(String name) {
        return tables.latest(bench.table(name)).orElseThrow();
    }
}
