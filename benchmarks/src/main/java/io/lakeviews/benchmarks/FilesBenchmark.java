package io.lakeviews.benchmarks;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.FolderListing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;

/** A large first load, and one new file among many. */
final class FilesBenchmark {
    private static final int ROUNDS = 10;

    private final Bench bench;
    private final Timings timings = new Timings();

    FilesBenchmark(Bench bench) {
        this.bench = bench;
    }

    void firstLoad() {
        Datasets.tpch(bench, 1, "lineitem"::equals);
        Path folder = folder("large");
        bench.read("lineitem")
                .union(bench.read("lineitem").where("l_partkey % 5 < 2"))
                .write()
                .option("header", true)
                .csv(folder.toString());
        timings.time(
                "spark",
                () -> bench.spark
                        .read()
                        .option("header", true)
                        .option("inferSchema", true)
                        .csv(folder.toString())
                        .write()
                        .format("delta")
                        .option("delta.enableChangeDataFeed", false)
                        .save(bench.table("by_spark").toString()));
        timings.time("ours", () -> create("large"));
        Bench.checkEqual(
                "The load",
                Bench.digest(bench.read("large").drop("__filepath__")),
                Bench.digest(bench.read("by_spark")));
        Timings.header("First load of a CSV folder (ms, one run)", "MB", "Lakeviews", "Spark inferSchema", "ratio");
        Timings.row(
                FolderListing.of(folder).stream()
                                .mapToLong(FolderListing.Entry::size)
                                .sum()
                        / 1_000_000,
                timings.median("ours"),
                timings.median("spark"),
                timings.median("spark") / timings.median("ours"));
    }

    void oneMoreFile() {
        Timings.header("A new file reaches the view by itself (ms)", "files", "ms");
        for (int files : new int[] {100, 100_000}) {
            String view = "files" + files;
            IntStream.range(0, files).forEach(number -> write(view, number));
            create(view);
            for (int round = 0; round < ROUNDS; round++) {
                int number = files + round;
                bench.settle();
                timings.time(view, () -> {
                    write(view, number);
                    while (bench.lastOutcome(view).rowCount() <= number) {
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
                    }
                });
            }
            Timings.row(files, timings.median(view));
        }
    }

    private void create(String view) {
        bench.sql("CREATE MATERIALIZED LAKE VIEW " + view
                + " USING OneLake_Files OPTIONS (format csv, header true, path 'Files/" + view + "/')");
    }

    private void write(String view, int number) {
        Disk.createFolder(folder(view));
        Disk.unchecked(() -> Files.writeString(folder(view).resolve(number + ".csv"), "id,name\n" + number + ",row\n"));
    }

    private Path folder(String name) {
        return bench.lake.lakehouse(NameContext.DEFAULT).resolve("Files").resolve(name);
    }
}
