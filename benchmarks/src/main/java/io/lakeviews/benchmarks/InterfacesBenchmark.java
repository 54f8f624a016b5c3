package io.lakeviews.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a user waits for besides refreshes: a start, statements and client commands, small and large. */
final class InterfacesBenchmark {
    private static final int ROUNDS = 6;

    private final Bench bench;
    private final Timings timings = new Timings();

    InterfacesBenchmark(Bench bench) {
        this.bench = bench;
    }

    void run() {
        Datasets.tpch(bench, 1, "lineitem"::equals);
        bench.sql("CREATE TABLE small AS SELECT * FROM lineitem LIMIT 1000");
        Timings.header("Statements (ms)", "statement", "1,000 rows", "6 million rows");
        for (String statement : List.of(
                "CREATE MATERIALIZED LAKE VIEW {t}_{n} TBLPROPERTIES (mlv.trigger = on_demand) AS SELECT l_shipmode, sum(l_quantity) AS q FROM {t} GROUP BY 1",
                "SELECT l_shipmode, sum(l_quantity + {n}) FROM {t} GROUP BY 1",
                "SELECT * FROM {t} WHERE l_orderkey = {n}",
                "SELECT * FROM {t}_{n}",
                "INSERT INTO {t} SELECT * FROM small LIMIT 1")) {
            Timings.row(
                    statement,
                    repeated(statement.replace("{t}", "small")),
                    repeated(statement.replace("{t}", "lineitem")));
        }
        growth();
        Timings.header("Client commands (ms)", "command", "ms");
        for (String command : List.of(
                "status",
                "lineage",
                "runs",
                "refresh small_0",
                "sql -e USE/**/dbo",
                "pause small_0",
                "resume small_0")) {
            IntStream.range(0, ROUNDS).forEach(round -> timings.time(command, () -> bench.mlv(command.split(" ", -1))));
            Timings.row(command, timings.median(command));
        }
        Timings.header("A start (ms, one run)", "until ready", "first refresh", "second refresh");
        timings.time("start", bench::restart);
        for (String refresh : List.of("first", "second")) {
            bench.spark.sql("INSERT INTO " + bench.delta("lineitem") + " SELECT * FROM " + bench.delta("small"));
            timings.time(refresh, () -> bench.sql("REFRESH MATERIALIZED LAKE VIEW lineitem_0"));
        }
        Timings.row(timings.median("start"), timings.median("first"), timings.median("second"));
    }

    /** Each input at a usual size and at ten times that. */
    private void growth() {
        Timings.header("Growth (ms)", "input", "n", "at n", "at 10 n", "ratio");
        grow("Rows in VALUES", 2000, n -> "SELECT count(*) FROM VALUES " + repeat(n, i -> "(" + i + ", 'text')", ","));
        grow("Statements in a script", 1000, n -> repeat(n, i -> "SET k = " + i, ";"));
        grow(
                "Items in a view's IN list",
                2000,
                n -> "EXPLAIN CREATE MATERIALIZED LAKE VIEW v AS SELECT * FROM small WHERE l_partkey IN ({n}, "
                        + repeat(n, Integer::toString, ",") + ")");
        grow(
                "Levels of brackets",
                19,
                n -> "EXPLAIN CREATE MATERIALIZED LAKE VIEW v AS SELECT " + "abs(".repeat(n) + "l_tax + {n}"
                        + ")".repeat(n) + " AS a FROM small");
        grow("Result rows", 1000, n -> "SELECT id, uuid() FROM range(" + n + ")");
    }

    private void grow(String input, int size, IntFunction<String> statement) {
        double usual = repeated(statement.apply(size));
        double large = repeated(statement.apply(10 * size));
        Timings.row(input, size, usual, large, large / usual);
    }

    private double repeated(String statement) {
        IntStream.range(0, ROUNDS).forEach(round -> {
            bench.settle();
            timings.time(statement, () -> bench.sql(statement.replace("{n}", Integer.toString(round))));
        });
        return timings.median(statement);
    }

    private static String repeat(int times, IntFunction<String> item, String separator) {
        return IntStream.range(0, times).mapToObj(item).collect(joining(separator));
    }
}
