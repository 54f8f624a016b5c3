package io.lakeviews.benchmarks;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The pipeline that an expert would write: change feed, then an append or a MERGE, with key ranges to skip files by. */
final class HandWritten {
    private final Bench bench;
    private final ViewCase view;
    private final Map<String, String> tables;
    private long done;

    HandWritten(Bench bench, ViewCase view) {
        this.bench = bench;
        this.view = view;
        this.tables = Map.of(
                "lineitem",
                bench.delta("lineitem"),
                "orders",
                bench.delta("orders"),
                "joined",
                bench.delta("hand.joined"));
    }

    String table() {
        return "hand." + view.name();
    }

    /** Also the contestant "Spark full". */
    void recompute() {
        caughtUp();
        // Only the silver table has a reader of its feed.
        bench.spark
                .sql(view.over(tables))
                .write()
                .format("delta")
                .mode("overwrite")
                .option("delta.enableChangeDataFeed", view.name().equals("joined"))
                .save(bench.table(table()).toString());
    }

    /** A stream has applied all that there is. */
    void caughtUp() {
        done = bench.version(source());
    }

    /** It is told whether the change only appends, as its author would know. */
    void refresh(boolean onlyAppends) {
        long from = done + 1;
        caughtUp();
        apply(
                bench.spark
                        .read()
                        .format("delta")
                        .option("readChangeFeed", true)
                        .option("startingVersion", from)
                        .option("endingVersion", done)
                        .load(bench.table(source()).toString()),
                onlyAppends);
    }

    void apply(Dataset<Row> feed, boolean onlyAppends) {
        feed.createOrReplaceTempView("feed");
        org.apache.spark.sql.SparkSession spark = feed.sparkSession();
        String target = bench.delta(table());
        String on = view.keys().stream().map(key -> "t." + key + " = s." + key).collect(joining(" AND "));
        String fresh = "(SELECT * FROM feed WHERE _change_type IN ('insert', 'update_postimage'))";
        if (view.name().equals("sums")) {
            spark.sql(
                    "MERGE INTO " + target
                            + " t USING (SELECT o_orderdate, l_shipmode, sum(w) AS lines, sum(w * l_quantity) AS quantity, sum(w * l_extendedprice) AS revenue FROM (SELECT *, IF(_change_type IN ('insert', 'update_postimage'), 1, -1) AS w FROM feed) GROUP BY 1, 2) s ON "
                            + on
                            + " WHEN MATCHED AND t.lines + s.lines = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET lines = t.lines + s.lines, quantity = t.quantity + s.quantity, revenue = t.revenue + s.revenue WHEN NOT MATCHED THEN INSERT *");
            return;
        }
        if (view.name().equals("top")) {
            String columns = String.join(", ", bench.read(table()).columns());
            spark.sql("INSERT OVERWRITE " + target + " "
                    + view.over(
                            onlyAppends
                                    ? Map.of(
                                            "lineitem",
                                            "(SELECT " + columns + " FROM feed UNION ALL SELECT * FROM " + target + ")")
                                    : tables));
            return;
        }
        String key = requireNonNullElse(view.driver(), "l_orderkey");
        String range = "";
        if (!view.name().equals("filtered") || !onlyAppends) {
            Row bounds = spark.sql(
                            "SELECT CAST(min(" + key + ") AS STRING), CAST(max(" + key + ") AS STRING) FROM feed")
                    .first();
            range = " BETWEEN '" + bounds.getString(0) + "' AND '" + bounds.getString(1) + "'";
        }
        String rows = view.over(Map.of(
                "lineitem",
                view.driver() == null
                        ? fresh
                        : "(SELECT /*+ BROADCAST(f) */ * FROM " + tables.get("lineitem")
                                + " l LEFT SEMI JOIN feed f USING (" + key + ") WHERE " + key + range + ")",
                "orders",
                "(SELECT * FROM " + tables.get("orders") + " WHERE o_orderkey" + range + ")"));
        if (onlyAppends && view.driver() == null) {
            spark.sql("INSERT INTO " + target + " " + rows);
            return;
        }
        String keys = String.join(", ", view.keys());
        spark.sql(
                "MERGE INTO " + target + " t USING (SELECT * FROM (SELECT DISTINCT " + keys
                        + " FROM feed) LEFT JOIN (SELECT *, true AS present FROM (" + rows + ")) USING (" + keys
                        + ")) s ON " + on + " AND t." + key + range
                        + " WHEN MATCHED AND s.present THEN UPDATE SET * WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND s.present THEN INSERT *");
    }

    String source() {
        return view.source().equals("joined") ? "hand.joined" : view.source();
    }
}
