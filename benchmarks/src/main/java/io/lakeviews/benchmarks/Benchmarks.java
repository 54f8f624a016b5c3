package io.lakeviews.benchmarks;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code mlv benchmark}. Each command prints Markdown tables, and fails if two contestants disagree. */
@Command(
        name = "mlv benchmark",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = CommandLine.ScopeType.INHERIT)
public final class Benchmarks {
    private static final String SERVER_HEAP = "-Xmx4g";

    public static void main(String... arguments) {
        System.exit(new CommandLine(new Benchmarks()).execute(arguments));
    }

    @Command(description = "Views over TPC-H: full refreshes, small and large changes, and freshness.")
    void views(
            @Option(names = "--scale", defaultValue = "1") double scale,
            @Option(names = "--seed", defaultValue = "1") long seed,
            @Option(
                            names = "--views",
                            description =
                                    "A pattern for the views to run beside joined and sums. Default: all, or none above scale 1.")
                    Optional<String> views,
            @Option(
                            names = "--cases",
                            split = ",",
                            description =
                                    "Of full, append, fresh, scattered, large, bulk and constraints. Default: the first five, or the first two above scale 1.")
                    @Nullable
                    List<String> cases,
            @Option(
                            names = "--shares",
                            defaultValue = "30",
                            split = ",",
                            description = "The percentages of rows that the case large updates, and bulk appends.")
                    List<Integer> shares,
            @Option(names = "--rounds", defaultValue = "16", description = "Of appends; the first half is warm-up.")
                    int rounds)
            throws Exception {
        try (Bench bench = new Bench(SERVER_HEAP)) {
            ViewsBenchmark benchmark = new ViewsBenchmark(
                    bench,
                    scale,
                    seed,
                    ViewCase.ALL.stream()
                            .filter(view -> view.name().matches("joined|sums|" + views.orElse(scale > 1 ? "" : ".*")))
                            .toList());
            for (String name : requireNonNullElse(
                    cases,
                    List.of("full", "append", "fresh", "scattered", "large").subList(0, scale > 1 ? 2 : 5))) {
                switch (name) {
                    case "full" -> benchmark.full(scale > 1 ? 1 : 2);
                    case "append" -> benchmark.appends(rounds);
                    case "scattered" -> benchmark.scattered(Math.max(2, rounds / 5));
                    case "constraints" -> benchmark.constraints(rounds);
                    case "large" -> shares.forEach(benchmark::large);
                    case "bulk" -> shares.forEach(benchmark::bulk);
                    case "fresh" -> benchmark.freshness(Math.max(2, rounds / 2));
                    default -> throw new IllegalArgumentException("There is no case " + name);
                }
            }
        }
    }

    @Command(description = "The TPC-H and TPC-DS queries as views, under inserts, deletes and updates.")
    int queries(
            @Option(names = "--suites", defaultValue = "tpch,tpcds", split = ",") List<String> suites,
            @Option(names = "--scale", defaultValue = "0.1", description = "Of TPC-H. TPC-DS runs at 0.01.")
                    double scale,
            @Option(names = "--seed", defaultValue = "1") long seed,
            @Option(names = "--rounds", defaultValue = "1", description = "The earlier half is warm-up.") int rounds,
            @Option(names = "--queries", defaultValue = ".*") String queries)
            throws Exception {
        boolean right = true;
        for (String suite : suites) {
            try (Bench bench = new Bench(SERVER_HEAP)) {
                boolean tpch = suite.equals("tpch");
                // Some TPC-DS queries divide by zero at this scale.
                bench.spark.conf().set("spark.sql.ansi.enabled", tpch);
                bench.sql("ALTER LAKEHOUSE main SET PROPERTIES ('mlv.spark.sql.ansi.enabled' = '" + tpch + "')");
                right &= new QuerySuite(
                                bench,
                                suite,
                                tpch ? Datasets.tpch(bench, scale, table -> true) : Datasets.tpcds(bench, 0.01),
                                name -> name.matches(queries))
                        .run(LongStream.range(0, rounds)
                                .mapToObj(round -> (tpch ? tpchChanges() : tpcdsChanges())
                                        .map(change -> change.replace("SEED", Long.toString(seed + round))
                                                .replace("SHIFT", Long.toString(900_000_000L << round)))
                                        .toList())
                                .toList());
            }
        }
        return right ? 0 : 1;
    }

    @Command(description = "Loads 1 GB of CSV in a 2 GB heap, and adds one file to 100,000.")
    void files(@Option(names = "--cases", defaultValue = "first,more", split = ",") List<String> cases)
            throws Exception {
        try (Bench bench = new Bench("-Xmx2g")) {
            FilesBenchmark benchmark = new FilesBenchmark(bench);
            if (cases.contains("first")) {
                benchmark.firstLoad();
            }
            if (cases.contains("more")) {
                benchmark.oneMoreFile();
            }
        }
    }

    @Command(description = "1,000 views over 1,000 tables.")
    void graph() throws Exception {
        try (Bench bench = new Bench(SERVER_HEAP)) {
            new GraphBenchmark(bench).run();
        }
    }

    @Command(description = "2,000 small refreshes in a row, with memory and file counts.")
    void endurance(
            @Option(names = "--seed", defaultValue = "1") long seed,
            @Option(names = "--refreshes", defaultValue = "2000") int refreshes)
            throws Exception {
        try (Bench bench = new Bench(SERVER_HEAP)) {
            new EnduranceBenchmark(bench).run(seed, refreshes);
        }
    }

    @Command(description = "A start, statements and client commands, and how their cost grows.")
    void interfaces() throws Exception {
        try (Bench bench = new Bench(SERVER_HEAP)) {
            new InterfacesBenchmark(bench).run();
        }
    }

    /** One order in a thousand is copied under a new key and one is deleted, each with its lines; and dimensions change. */
    private static Stream<String> tpchChanges() {
        return Stream.concat(
                Stream.of("orders o_orderkey", "lineitem l_orderkey")
                        .map(Splitter.on(' ')::splitToList)
                        .flatMap(fact -> Stream.of(
                                        "INSERT INTO {%1$s} SELECT %2$s + SHIFT, * EXCEPT (%2$s) FROM {%1$s} WHERE pmod(hash(%2$s, SEED), 1000) = 0",
                                        "DELETE FROM {%1$s} WHERE pmod(hash(%2$s, SEED), 1000) = 1")
                                .map(change -> change.formatted(fact.get(0), fact.get(1)))),
                Stream.of(
                        "DELETE FROM {partsupp} WHERE pmod(hash(ps_partkey, ps_suppkey, SEED), 1000) = 0",
                        "UPDATE {customer} SET c_acctbal = c_acctbal + 100, c_nationkey = (c_nationkey + 1) % 25 WHERE pmod(hash(c_custkey, SEED), 1000) = 0"));
    }

    /** At so small a scale it takes a larger share of the rows to move the results. */
    private static Stream<String> tpcdsChanges() {
        return Stream.concat(
                Stream.of(
                                "store_sales ss",
                                "catalog_sales cs",
                                "web_sales ws",
                                "store_returns sr",
                                "catalog_returns cr",
                                "web_returns wr",
                                "inventory inv")
                        .map(Splitter.on(' ')::splitToList)
                        .flatMap(fact -> Stream.of(
                                        "INSERT INTO {%1$s} SELECT * FROM {%1$s} WHERE pmod(hash(*) + SEED, 50) = 0",
                                        "DELETE FROM {%1$s} WHERE pmod(hash(%2$s_item_sk, %3$s, SEED), 50) = 1")
                                .map(change -> change.formatted(
                                        fact.get(0),
                                        fact.get(1),
                                        fact.get(1)
                                                + (fact.get(0).endsWith("sales")
                                                        ? "_sold"
                                                        : fact.get(0).endsWith("returns") ? "_returned" : "")
                                                + "_date_sk"))),
                Stream.of(
                        "UPDATE {item} SET i_current_price = i_current_price + 1 WHERE pmod(hash(i_item_sk, SEED), 50) = 0"));
    }
}
