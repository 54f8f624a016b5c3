package io.lakeviews.benchmarks;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Times by label, in milliseconds. */
final class Timings {
    private final ListMultimap<String, Double> times = ArrayListMultimap.create();

    void time(String label, Runnable work) {
        long start = System.nanoTime();
        work.run();
        add(label, (System.nanoTime() - start) / 1e6);
    }

    void add(String label, double millis) {
        times.put(label, millis);
    }

    /** Of the later half of the label's times; the earlier half is the warm-up. */
    double median(String label) {
        List<Double> all = times.get(label);
        return all.isEmpty()
                ? Double.NaN
                : com.google.common.math.Quantiles.median().compute(all.subList(all.size() / 2, all.size()));
    }

    static double geometricMean(DoubleStream ratios) {
        return Math.exp(ratios.map(Math::log).average().orElse(Double.NaN));
    }

    /** A row of a Markdown table. */
    static void row(Object... cells) {
        System.out.println(Arrays.stream(cells)
                .map(cell -> cell instanceof Double number
                        ? String.format(Locale.ROOT, number >= 100 ? "%,.0f" : number >= 10 ? "%.1f" : "%.2f", number)
                        : cell.toString())
                .collect(joining(" | ", "| ", " |")));
    }

    static void header(String title, String... columns) {
        System.out.println("\n" + title + "\n");
        row((Object[]) columns);
        System.out.println("|" + "---|".repeat(columns.length));
    }
}
