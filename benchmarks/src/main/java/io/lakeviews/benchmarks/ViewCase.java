package io.lakeviews.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One view of the benchmark.
 *
 * @param keys identify a row of the result
 * @param driver for a view whose rows depend on whole groups of line items, the column that groups them
 */
record ViewCase(
        String name,
        String query,
        List<String> keys,
        @Nullable String driver) {
    private static final String LINE =
            "l_orderkey, l_linenumber, l_partkey, l_quantity, l_extendedprice, l_discount, l_shipdate, l_shipmode";
    private static final List<String> LINE_KEY = List.of("l_orderkey", "l_linenumber");

    /** The join is the silver view, and the sums over it the gold one. */
    static final List<ViewCase> ALL = List.of(
            new ViewCase(
                    "joined",
                    "SELECT " + LINE + ", o_custkey, o_orderdate FROM lineitem JOIN orders ON l_orderkey = o_orderkey",
                    LINE_KEY,
                    null),
            new ViewCase(
                    "sums",
                    "SELECT o_orderdate, l_shipmode, count(*) AS lines, sum(l_quantity) AS quantity, sum(l_extendedprice) AS revenue FROM joined GROUP BY o_orderdate, l_shipmode",
                    List.of("o_orderdate", "l_shipmode"),
                    null),
            new ViewCase("filtered", "SELECT " + LINE + " FROM lineitem WHERE l_quantity > 25", LINE_KEY, null),
            new ViewCase(
                    "left_joined",
                    "SELECT " + LINE
                            + ", o_custkey FROM lineitem LEFT JOIN orders ON l_orderkey = o_orderkey AND o_orderstatus = 'F'",
                    LINE_KEY,
                    null),
            new ViewCase(
                    "latest",
                    "SELECT " + LINE
                            + " FROM (SELECT *, row_number() OVER (PARTITION BY l_orderkey ORDER BY l_shipdate DESC, l_linenumber) AS r FROM lineitem) WHERE r = 1",
                    List.of("l_orderkey"),
                    "l_orderkey"),
            new ViewCase(
                    "distinct_counts",
                    "SELECT l_shipdate, count(DISTINCT l_suppkey) AS suppliers FROM lineitem GROUP BY l_shipdate",
                    List.of("l_shipdate"),
                    "l_shipdate"),
            new ViewCase(
                    "top",
                    "SELECT " + LINE
                            + " FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100",
                    LINE_KEY,
                    null));

    String source() {
        return name.equals("sums") ? "joined" : "lineitem";
    }

    /** The query over other relations. */
    String over(Map<String, String> relations) {
        return Pattern.compile("(?<=FROM |JOIN )(lineitem|orders|joined)\\b")
                .matcher(query)
                .replaceAll(table -> Matcher.quoteReplacement(requireNonNull(relations.get(table.group()))));
    }
}
