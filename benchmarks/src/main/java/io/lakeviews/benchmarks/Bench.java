package io.lakeviews.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;

/** What every benchmark has: a real server, and beside it a Spark of its own for the other contestants. */
final class Bench implements AutoCloseable {
    final Path home;
    final Lake lake;
    final SparkSession spark;
    ApiClient server;
    private final String serverOptions;
    private LocalServer process;

    Bench(String serverOptions) throws IOException, InterruptedException {
        this.home = Files.createTempDirectory("lakeviews-benchmark");
        this.lake = new Lake(home.resolve("lake"));
        this.serverOptions = serverOptions + " " + requireNonNullElse(System.getenv("MLV_JAVA_OPTS"), "");
        this.process = launch(home, this.serverOptions);
        // The workers' tuning: few shuffle partitions, larger broadcasts, and a file system that starts no processes.
        this.spark = Sessions.start(
                        home.resolve("scratch"),
                        Map.of(
                                "spark.buffer.pageSize",
                                "16m",
                                "spark.sql.autoBroadcastJoinThreshold",
                                "64m",
                                "spark.databricks.delta.properties.defaults.enableDeletionVectors",
                                "true",
                                "spark.databricks.delta.properties.defaults.enableChangeDataFeed",
                                "true"))
                .root();
        this.server = process.awaitReady();
    }

    private static LocalServer launch(Path home, String options) throws IOException {
        return new LocalServer(LocalServer.launcher(), home, Map.of("MLV_JAVA_OPTS", options), "--port", "0");
    }

    void restart() {
        process.process().destroyForcibly().onExit().join();
        try {
            process = launch(home, serverOptions);
            server = process.awaitReady();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void mlv(String... arguments) {
        run(Stream.of(
                        List.of(LocalServer.launcher().toString()),
                        List.of(arguments),
                        List.of("--home", home.toString()))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    long liveHeapMegabytes() {
        String histogram = run(
                        Path.of(System.getProperty("java.home"), "bin/jcmd").toString(),
                        Long.toString(process.process().pid()),
                        "GC.class_histogram")
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20;
    }

    private static String run(String... command) {
        return Disk.unchecked(() -> {
            Process child =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(child.getInputStream().readAllBytes(), UTF_8);
            Preconditions.checkState(child.onExit().join().exitValue() == 0, output);
            return output;
        });
    }

    Path table(String name) {
        return lake.table(TableName.parse(name));
    }

    /** The table as Spark SQL names it. */
    String delta(String name) {
        return "delta.`" + table(name) + "`";
    }

    Dataset<Row> read(String name) {
        return spark.read().format("delta").load(table(name).toString());
    }

    long version(String name) {
        return DeltaLogFiles.head(table(name), SourceHead.MISSING).version();
    }

    /** The metrics of the last statement. */
    Map<String, String> sql(String script) {
        Map<String, String> metrics = new HashMap<>();
        requireNonNull(Iterables.getLast(server.script(script, null).results()))
                .rows()
                .forEach(row -> metrics.put(String.valueOf(row.get(0)), String.valueOf(row.get(row.size() - 1))));
        return metrics;
    }

    void create(String name, String query, String properties) {
        sql("CREATE OR REPLACE MATERIALIZED LAKE VIEW " + name + " TBLPROPERTIES (mlv.trigger = on_demand" + properties
                + ") AS " + query);
    }

    RefreshOutcome lastOutcome(String view) {
        return requireNonNull(requireNonNull(
                        server.get("/api/views/" + view, ViewStatus.class).lastRefresh())
                .outcome());
    }

    Duration serverCpu() {
        return process.process().info().totalCpuDuration().orElseThrow();
    }

    /** Waits until neither process is busy, so that one contestant's compiling or clean-up is not billed to the next. */
    void settle() {
        Supplier<Duration> both = () -> serverCpu()
                .plus(ProcessHandle.current().info().totalCpuDuration().orElseThrow());
        for (int tries = 0; tries < 20; tries++) {
            Duration before = both.get();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            if (both.get().minus(before).toMillis() <= 20) {
                return;
            }
        }
    }

    /** A count and an order-free hash of the rows. */
    static String digest(Dataset<Row> rows) {
        return rows.selectExpr("xxhash64(*) % 1000000007 AS h")
                .selectExpr("count(*)", "sum(h)")
                .first()
                .toString();
    }

    static void checkEqual(String what, Object ours, Object theirs) {
        Preconditions.checkState(ours.equals(theirs), "%s differs: %s and %s", what, ours, theirs);
    }

    @Override
    public void close() throws IOException {
        Files.readAllLines(Path.of("/proc/" + process.process().pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println(
                        "\nThe server's peak memory: " + Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MB"));
        process.output().lines().skip(2).limit(40).forEach(System.err::println);
        process.close();
        spark.stop();
        Disk.delete(home);
    }
}
