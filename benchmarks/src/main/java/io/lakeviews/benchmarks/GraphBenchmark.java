package io.lakeviews.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;

/** What a large graph costs when little or nothing changes. */
final class GraphBenchmark {
    private static final int ROUNDS = 60;
    private static final Duration IDLE = Duration.ofSeconds(60);

    private final Bench bench;
    private final Timings timings = new Timings();
    private final DeltaTables tables = new DeltaTables(LocalDisk.hadoop());

    GraphBenchmark(Bench bench) {
        this.bench = bench;
    }

    void run() {
        bench.spark
                .range(0, 10, 1, 1)
                .write()
                .format("delta")
                .save(bench.table("template").toString());
        Timings.header(
                "Views over as many tables",
                "views",
                "commit to view (ms)",
                "run with nothing to do (ms)",
                "idle CPU (% of a core)");
        int made = 0;
        for (int views : new int[] {10, 1000}) {
            for (; made < views; made++) {
                Path table = bench.table("t" + made);
                Disk.unchecked(() -> org.apache.commons.io.file.PathUtils.copyDirectory(
                        bench.table("template"), Files.createDirectories(table)));
                bench.sql("CREATE MATERIALIZED LAKE VIEW v" + made + " AS SELECT id FROM t" + made);
            }
            IntStream.range(0, ROUNDS).forEach(round -> commit("commit " + views, round % 10));
            timings.time(
                    "nothing " + views,
                    () -> Bench.checkEqual(
                            "The views that were skipped",
                            (long) views,
                            bench.server.call("POST", "/api/runs?wait=true", null, Run.class).views().stream()
                                    .filter(step ->
                                            requireNonNull(step.outcome()).policy() == RefreshPolicy.NONE)
                                    .count()));
            Uninterruptibles.sleepUninterruptibly(IDLE.dividedBy(6));
            Duration before = bench.serverCpu();
            Duration watched = views == 10 ? IDLE.dividedBy(6) : IDLE;
            Uninterruptibles.sleepUninterruptibly(watched);
            Timings.row(
                    views,
                    timings.median("commit " + views),
                    timings.median("nothing " + views),
                    100.0 * bench.serverCpu().minus(before).toMillis() / watched.toMillis());
        }
    }

    private void commit(String label, int number) {
        TableState table = tables.latest(bench.table("t" + number)).orElseThrow();
        try (RowWriter writer = new RowWriter(RowWriter.Spec.of(table.layout(), "", "0"))) {
            writer.write(new GenericInternalRow(new Object[] {table.version()}));
            Commit commit = new Commit(table.root(), Optional.of(table), "WRITE")
                    .change(FileChange.replacing(List.of(), writer.finish()));
            bench.settle();
            Path next = DeltaLogFiles.commit(bench.table("v" + number), bench.version("v" + number) + 1);
            timings.time(label, () -> {
                Preconditions.checkState(tables.commit(commit).isPresent());
                while (!Files.exists(next)) {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
                }
            });
        }
    }
}
