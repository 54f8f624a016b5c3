package io.lakeviews.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.lake.Disk;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes each query of TPC-H or TPC-DS a view, changes the tables, and compares the views with plain Spark. */
final class QuerySuite {
    private final Bench bench;
    private final Map<String, String> queries = new LinkedHashMap<>();
    private final List<String> tables;

    QuerySuite(Bench bench, String suite, List<String> tables, Predicate<String> wanted) {
        this.bench = bench;
        this.tables = tables;
        showTables();
        IntStream.range(1, 100)
                .boxed()
                .flatMap(number -> Stream.of("", "a", "b").map(variant -> "q" + number + variant))
                .filter(wanted)
                .forEach(name -> Optional.ofNullable(getClass().getResource("/" + suite + "/" + name + ".sql"))
                        .ifPresent(file -> {
                            String text = Disk.unchecked(() -> com.google.common.io.Resources.toString(file, UTF_8))
                                    .strip()
                                    .replaceFirst(";$", "");
                            // Some queries leave columns unnamed, or give two the same name.
                            queries.put(
                                    name,
                                    "SELECT * FROM (" + text + "\n) AS q("
                                            + IntStream.range(
                                                            0,
                                                            bench.spark
                                                                    .sql(text)
                                                                    .columns()
                                                                    .length)
                                                    .mapToObj(i -> "c" + i)
                                                    .collect(joining(", "))
                                            + ")");
                        }));
    }

    /** Each change is Spark SQL with tables in braces. False if a view is wrong. */
    boolean run(List<List<String>> rounds) {
        Map<String, RefreshOutcome> built = new HashMap<>();
        queries.forEach((name, query) -> {
            bench.create(name, query, "");
            built.put(name, bench.lastOutcome(name));
        });
        Timings timings = new Timings();
        refreshAfter(rounds.get(0), timings);
        double first = speedUp(timings);
        rounds.stream().skip(1).forEach(changes -> refreshAfter(changes, timings));
        Multiset<String> tally = TreeMultiset.create();
        Timings.header(
                "One refresh after the change",
                "query",
                "result",
                "reason",
                "rows",
                "changed",
                "rows read",
                "rows read in full",
                "ms",
                "Spark full ms");
        queries.forEach((name, query) -> {
            RefreshOutcome outcome = bench.lastOutcome(name);
            long changed = outcome.counts().rowsAdded() + outcome.counts().rowsRemoved();
            String result = verdict(name)
                    .orElse(
                            outcome.policy() == RefreshPolicy.FULL
                                    ? "full"
                                    : outcome.policy() == RefreshPolicy.NONE
                                            ? "skipped"
                                            : outcome.rowCount() > 0 && changed > 0
                                                    ? "incremental"
                                                    : "incremental, but empty or unchanged");
            tally.add(result);
            Timings.row(
                    name,
                    result,
                    outcome.reason() + (outcome.policy() == RefreshPolicy.FULL ? ": " + outcome.message() : ""),
                    outcome.rowCount(),
                    changed,
                    outcome.counts().rowsRead(),
                    requireNonNull(built.get(name)).counts().rowsRead(),
                    timings.median("ours " + name),
                    timings.median(name));
        });
        System.out.printf(
                Locale.ROOT,
                "%n%s. Geometric mean against Spark full: %.2fx, and in the first round %.2fx%n",
                tally,
                speedUp(timings),
                first);
        return !tally.contains("WRONG");
    }

    private double speedUp(Timings timings) {
        return Timings.geometricMean(
                queries.keySet().stream().mapToDouble(name -> timings.median(name) / timings.median("ours " + name)));
    }

    private void refreshAfter(List<String> changes, Timings timings) {
        changes.forEach(change -> bench.spark.sql(Pattern.compile("\\{(\\w+)}")
                .matcher(change)
                .replaceAll(table -> Matcher.quoteReplacement(bench.delta(table.group(1))))));
        showTables();
        queries.forEach((name, query) -> {
            bench.settle();
            timings.time("ours " + name, () -> bench.sql("REFRESH MATERIALIZED LAKE VIEW " + name));
            bench.settle();
            timings.time(
                    name,
                    () -> bench.spark
                            .sql(query)
                            .write()
                            .format("delta")
                            .mode("overwrite")
                            .option("delta.enableChangeDataFeed", false)
                            .save(bench.table("full." + name).toString()));
        });
    }

    /** Empty if the view is right. The server's own verify tells ties and rounding from a wrong result. */
    private Optional<String> verdict(String name) {
        if (HashMultiset.create(bench.read(name).collectAsList())
                .equals(HashMultiset.create(bench.read("full." + name).collectAsList()))) {
            return Optional.empty();
        }
        return switch (bench.server
                .call("POST", "/api/verify", new NameList(null, null, null, List.of(name)), Verification[].class)[0]
                .verdict()) {
            case EQUAL -> Optional.empty();
            case CANNOT_VERIFY -> Optional.of("cannot verify");
            case DIFFERENT -> Optional.of("WRONG");
        };
    }

    private void showTables() {
        tables.forEach(table -> bench.read(table).createOrReplaceTempView(table));
    }
}
