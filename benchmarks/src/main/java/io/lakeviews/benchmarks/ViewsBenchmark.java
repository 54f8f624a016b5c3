package io.lakeviews.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeviews.lake.DeltaLogFiles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;

/** Views over TPC-H, refreshed by us and by each other way, side by side. */
final class ViewsBenchmark {
    private static final int CHANGED_ROWS = 1000;

    private final Bench bench;
    private final Random random;
    private final Timings timings = new Timings();
    private final Map<ViewCase, HandWritten> views = new LinkedHashMap<>();
    private final long lastOrder;
    private int batch;

    ViewsBenchmark(Bench bench, double scale, long seed, List<ViewCase> chosen) {
        this.bench = bench;
        this.random = new Random(seed);
        this.lastOrder = (long) (6_000_000 * scale);
        Datasets.tpch(bench, scale, Set.of("lineitem", "orders")::contains);
        for (ViewCase view : chosen) {
            bench.create(
                    view.name(),
                    view.query(),
                    view.name().equals("joined") ? ", delta.enableChangeDataFeed = true" : "");
            views.put(view, new HandWritten(bench, view));
            requireNonNull(views.get(view)).recompute();
        }
    }

    void full(int rounds) throws SQLException {
        try (java.sql.Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement statement = duck.createStatement()) {
            for (int round = 0; round < rounds; round++) {
                views.forEach((view, hand) -> {
                    time(
                            "full ours " + view.name(),
                            () -> bench.sql("REFRESH MATERIALIZED LAKE VIEW " + view.name() + " FULL"));
                    time("full " + view.name(), hand::recompute);
                    String query = view.over(Map.of(
                            "lineitem", files("lineitem"), "orders", files("orders"), "joined", files("hand.joined")));
                    time("duck " + view.name(), () -> {
                        try {
                            statement.execute("COPY (" + query + ") TO '" + bench.home.resolve("duck.parquet") + "'");
                        } catch (SQLException e) {
                            throw new IllegalStateException(e);
                        }
                    });
                });
            }
        }
        Timings.header("Full refresh (ms)", "view", "Lakeviews", "Spark full", "DuckDB full", "our time / Spark's");
        views.keySet()
                .forEach(view -> Timings.row(
                        view.name(),
                        timings.median("full ours " + view.name()),
                        timings.median("full " + view.name()),
                        timings.median("duck " + view.name()),
                        timings.median("full ours " + view.name()) / timings.median("full " + view.name())));
    }

    void appends(int rounds) {
        changes("1,000 appended rows", rounds, true, this::append);
    }

    void scattered(int rounds) {
        changes("1,000 scattered updates and deletes", rounds, false, () -> {
            String keys = random.longs(1, lastOrder / 32)
                    .distinct()
                    .limit(CHANGED_ROWS)
                    .mapToObj(block -> Long.toString(block * 32 + 1 + random.nextInt(7)))
                    .collect(joining(","));
            bench.spark.sql(
                    "MERGE INTO " + bench.delta("lineitem") + " USING (SELECT explode(array(" + keys
                            + ")) AS k) ON l_orderkey = k AND l_linenumber = 1 WHEN MATCHED AND k % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET l_quantity = l_quantity + 1, l_suppkey = l_suppkey + 1");
        });
    }

    /** The silver view again, with five constraints that no row breaks. */
    void constraints(int rounds) {
        String rules = Stream.of(
                        "l_quantity > 0",
                        "l_discount BETWEEN 0 AND 1",
                        "o_custkey IS NOT NULL",
                        "l_shipdate >= o_orderdate",
                        "length(l_shipmode) > 2")
                .map(rule -> "CONSTRAINT c" + rule.length() + rule.charAt(2) + " CHECK (" + rule + ") ON MISMATCH DROP")
                .collect(joining(", "));
        bench.sql("CREATE MATERIALIZED LAKE VIEW checked (" + rules + ") TBLPROPERTIES (mlv.trigger = on_demand) AS "
                + ViewCase.ALL.get(0).query());
        bench.create("unchecked", ViewCase.ALL.get(0).query(), "");
        List<String> order = Arrays.asList("checked", "unchecked");
        Timings.header("Five constraints (ms)", "refresh", "without", "with", "ratio");
        for (String mode : List.of("", "FULL")) {
            for (int round = 0; round < (mode.isEmpty() ? rounds : 3); round++) {
                append();
                // The first reads the source's log for both, so they take turns.
                Collections.rotate(order, 1);
                order.forEach(view ->
                        time(mode + view, () -> bench.sql("REFRESH MATERIALIZED LAKE VIEW " + view + " " + mode)));
            }
            Timings.row(
                    mode.isEmpty() ? "1,000 appended rows" : "full",
                    timings.median(mode + "unchecked"),
                    timings.median(mode + "checked"),
                    timings.median(mode + "checked") / timings.median(mode + "unchecked"));
        }
    }

    void large(int percent) {
        againstRecompute(
                percent + "% of the table updated",
                "UPDATE " + bench.delta("lineitem") + " SET l_quantity = l_quantity + 1, l_suppkey = l_suppkey + 1"
                        + share(percent));
    }

    void bulk(int percent) {
        againstRecompute(percent + "% appended", moreLines("") + share(percent) + " AND l_linenumber < 10");
    }

    private String share(int percent) {
        return " WHERE (l_partkey + " + random.nextInt(100) + ") % 100 < " + percent;
    }

    /** Copies lines under new line numbers. */
    private String moreLines(String hint) {
        return "INSERT INTO " + bench.delta("lineitem") + " SELECT " + hint + " l_orderkey, l_partkey, l_suppkey + 1, "
                + 10 * ++batch + " + l_linenumber, * EXCEPT (l_orderkey, l_partkey, l_suppkey, l_linenumber) FROM "
                + bench.delta("lineitem");
    }

    /** Nobody would MERGE so much, so the other contestant is the recompute. */
    private void againstRecompute(String title, String change) {
        bench.spark.sql(change);
        Timings.header(title + " (ms, one run)", "view", "Lakeviews", "reason", "Spark full", "our time / Spark's");
        views.forEach((view, hand) -> {
            String label = title + view.name();
            time("ours " + label, () -> bench.sql("REFRESH MATERIALIZED LAKE VIEW " + view.name()));
            time(label, hand::recompute);
            Timings.row(
                    view.name(),
                    timings.median("ours " + label),
                    bench.lastOutcome(view.name()).reason(),
                    timings.median(label),
                    timings.median("ours " + label) / timings.median(label));
        });
        compare();
    }

    /** From a source commit until gold's commit, with nobody asking. One contestant runs at a time. */
    void freshness(int rounds) throws TimeoutException {
        List<HandWritten> hands = List.copyOf(views.values()).subList(0, 2);
        bench.sql(
                "ALTER MATERIALIZED LAKE VIEW joined UNSET TBLPROPERTIES (mlv.trigger); ALTER MATERIALIZED LAKE VIEW sums UNSET TBLPROPERTIES (mlv.trigger)");
        IntStream.range(0, rounds).forEach(round -> untilCommitted("fresh ours", "sums"));
        bench.sql("ALTER LAKEHOUSE main SET PROPERTIES (mlv.trigger = on_demand)");
        hands.forEach(hand -> hand.refresh(true));
        List<StreamingQuery> streams = new ArrayList<>();
        for (HandWritten hand : hands) {
            streams.add(bench.spark
                    .readStream()
                    .format("delta")
                    .option("readChangeFeed", true)
                    .option("startingVersion", "latest")
                    .load(bench.table(hand.source()).toString())
                    .writeStream()
                    .foreachBatch((org.apache.spark.api.java.function.VoidFunction2<Dataset<Row>, Long>)
                            (feed, id) -> hand.apply(feed, true))
                    .option(
                            "checkpointLocation",
                            bench.home.resolve("stream-" + hand.table()).toString())
                    .start());
        }
        for (int round = 0; round < rounds; round++) {
            streams.forEach(StreamingQuery::processAllAvailable);
            untilCommitted("fresh", "hand.sums");
        }
        for (StreamingQuery stream : streams) {
            stream.processAllAvailable();
            stream.stop();
        }
        hands.forEach(HandWritten::caughtUp);
        bench.sql("REFRESH MATERIALIZED LAKE VIEW sums");
        Bench.checkEqual("sums", Bench.digest(bench.read("sums")), Bench.digest(bench.read("hand.sums")));
        Timings.header("Source commit to gold readable (ms)", "Lakeviews", "Structured Streaming", "ratio");
        Timings.row(
                timings.median("fresh ours"),
                timings.median("fresh"),
                timings.median("fresh") / timings.median("fresh ours"));
    }

    private void untilCommitted(String label, String gold) {
        bench.settle();
        Path next = DeltaLogFiles.commit(bench.table(gold), bench.version(gold) + 1);
        Path source = DeltaLogFiles.commit(bench.table("lineitem"), bench.version("lineitem") + 1);
        append();
        while (!Files.exists(next)) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        }
        timings.add(
                label, (double) (next.toFile().lastModified() - source.toFile().lastModified()));
    }

    private void changes(String title, int rounds, boolean onlyAppends, Runnable change) {
        for (int round = 0; round < rounds; round++) {
            change.run();
            for (ViewCase view : views.keySet()) {
                time(
                        title + " ours " + view.name(),
                        () -> Bench.checkEqual(
                                view.name() + "'s policy",
                                "IncrementalRefresh",
                                String.valueOf(bench.sql("REFRESH MATERIALIZED LAKE VIEW " + view.name())
                                        .get("RefreshPolicy"))));
            }
            views.forEach((view, hand) -> time(title + view.name(), () -> hand.refresh(onlyAppends)));
        }
        compare();
        ToDoubleFunction<ViewCase> ours = view -> timings.median(title + " ours " + view.name());
        List<ToDoubleFunction<ViewCase>> ratios = Stream.of(title, "full ", "duck ")
                .<ToDoubleFunction<ViewCase>>map(
                        other -> view -> timings.median(other + view.name()) / ours.applyAsDouble(view))
                .toList();
        Timings.header(
                title + " (ms)",
                "view",
                "Lakeviews",
                "hand-written",
                "x hand-written",
                "x Spark full",
                "x DuckDB full");
        views.keySet()
                .forEach(view -> Timings.row(
                        view.name(),
                        ours.applyAsDouble(view),
                        timings.median(title + view.name()),
                        ratios.get(0).applyAsDouble(view),
                        ratios.get(1).applyAsDouble(view),
                        ratios.get(2).applyAsDouble(view)));
        Timings.row(Stream.concat(
                        Stream.of("geometric mean", "", ""),
                        ratios.stream()
                                .map(ratio -> Timings.geometricMean(
                                        views.keySet().stream().mapToDouble(ratio))))
                .toArray());
    }

    /** More lines for a run of neighbouring orders. */
    private void append() {
        long first = 1 + (long) (random.nextDouble() * (lastOrder - 4 * CHANGED_ROWS));
        bench.spark.sql(moreLines("/*+ COALESCE(1) */") + " WHERE l_linenumber < 10 AND l_orderkey BETWEEN " + first
                + " AND " + (first + 2 * CHANGED_ROWS) + " ORDER BY l_orderkey LIMIT " + CHANGED_ROWS);
    }

    private void compare() {
        views.forEach((view, hand) -> Bench.checkEqual(
                view.name(), Bench.digest(bench.read(view.name())), Bench.digest(bench.read(hand.table()))));
    }

    private void time(String label, Runnable work) {
        bench.settle();
        timings.time(label, work);
    }

    /** DuckDB reads the same Parquet files. They have no deletion vectors yet. */
    private String files(String table) {
        return Arrays.stream(bench.read(table).inputFiles())
                .map(file -> "'" + URI.create(file).getPath() + "'")
                .collect(joining(", ", "read_parquet([", "])"));
    }
}
