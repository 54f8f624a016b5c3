package io.lakeviews.engine.incremental;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes queries that all have the columns (k INT, g STRING, n BIGINT, d DECIMAL(12,2), f DOUBLE), and so nest freely. */
final class RandomViews {
    static final String COLUMNS = "k, g, n, d, f";

    /**
     * @param exact whether {@code f} is the same however sums are ordered, so that later steps may compare it
     */
    record Query(String sql, Set<String> tables, boolean exact) {}

    private final Random random;
    private final List<String> tables;

    RandomViews(Random random, List<String> tables) {
        this.random = random;
        this.tables = tables;
    }

    Query query(int depth) {
        if (depth == 0) {
            String table = tables.get(random.nextInt(tables.size()));
            return RandomHistory.TABLES.contains(table) && random.nextInt(3) == 0
                    ? byTime(table)
                    : new Query("SELECT " + COLUMNS + " FROM " + table, Set.of(table), true);
        }
        Query a = query(depth - 1);
        Query b = query(random.nextInt(depth));
        String on = pick(
                "a.k = b.k",
                "a.k <=> b.k",
                "a.g = b.g AND a.k = b.k",
                "a.k = b.n",
                "a.k = b.k AND a.n < b.n",
                "a.k + 1 = b.k",
                "a.k > b.k + 4");
        String key = pick("k", "g", "k, g");
        String keys = switch (key) {
            case "k" -> "k, 'x' AS g";
            case "g" -> "1 AS k, g";
            default -> key;
        };
        String total = "n DESC NULLS LAST, d, k, g, f";
        // EXACT marks a step that compares f.
        String template = pick(
                "SELECT * FROM (A) WHERE "
                        + pick("n > 2", "g <> 'b' OR g IS NULL", "k IS NULL OR k % 2 = 0", "d BETWEEN 1 AND 7"),
                "SELECT k % 4 AS k, upper(g) AS g, coalesce(n, 0) + 1 AS n, d, f FROM (A)",
                "SELECT k, g, e AS n, d, f FROM (A) LATERAL VIEW " + pick("", "OUTER")
                        + " explode(IF(k > 4, array(), array(n, 1L))) AS e",
                "(A) UNION ALL (B)",
                "EXACT (A) " + pick("UNION", "EXCEPT", "INTERSECT", "EXCEPT ALL", "INTERSECT ALL") + " (B)",
                "SELECT coalesce(a.k, b.k) AS k, b.g, a.n, b.d, a.f FROM (A) a "
                        + pick("", "", "LEFT", "LEFT", "RIGHT", "FULL") + " JOIN (B) b ON " + on,
                "SELECT coalesce(a.k, b.k) AS k, b.g, a.n, b.d, a.f FROM (A) a " + pick("", "LEFT")
                        + " JOIN (B) b ON a.k = b.k",
                "SELECT a.* FROM (A) a LEFT " + pick("SEMI", "ANTI") + " JOIN (B) b ON " + on,
                "SELECT * FROM (A) a WHERE "
                        + pick(
                                "k IN (SELECT k FROM (B))",
                                "k NOT IN (SELECT k FROM (B) WHERE n > 6)",
                                "n > 5 OR EXISTS (SELECT 1 FROM (B) b WHERE a.k = b.k)",
                                "n > (SELECT avg(n) FROM (B))",
                                "n >= (SELECT max(n) FROM (B) b WHERE a.g = b.g)"),
                "SELECT k, g, (SELECT count(*) FROM (B) b WHERE a.k = b.k) AS n, d, f FROM (A) a",
                "WITH c AS (A) SELECT a.k, b.g, a.n, b.d, a.f FROM c a JOIN c b ON a.k = b.n",
                "EXACT SELECT DISTINCT " + pick(COLUMNS, "k, g, 0L AS n, d, 0D AS f") + " FROM (A)",
                "SELECT " + keys + ", "
                        + pick(
                                "sum(n)",
                                "count(*)",
                                "count(n) FILTER (WHERE d > 3)",
                                "min(n)",
                                "count(DISTINCT n)",
                                "count(DISTINCT n) + count(DISTINCT d)",
                                "CAST(median(n) AS BIGINT)")
                        + " AS n, CAST(" + pick("sum(d)", "avg(d)", "max(d)") + " AS DECIMAL(12,2)) AS d, "
                        + pick("max(f)", "avg(n)", "sum(f)", "0D") + " AS f FROM (A) GROUP BY "
                        + pick(key, key + " HAVING count(*) > 1", "ALL"),
                "SELECT k, g, sum(n) AS n, CAST(avg(d) AS DECIMAL(12,2)) AS d, " + pick("stddev(n)", "avg(f)")
                        + " AS f FROM (A) GROUP BY " + pick("k, g", "ROLLUP(k, g)", "GROUPING SETS ((k), (g))"),
                "SELECT CAST(count(*) AS INT) AS k, 'all' AS g, " + pick("sum(n)", "count(DISTINCT n)")
                        + " AS n, CAST(avg(d) AS DECIMAL(12,2)) AS d, 0D AS f FROM (A)",
                "SELECT k, 'p' AS g, coalesce(a, 0) - coalesce(b, 0) AS n, CAST(b AS DECIMAL(12,2)) AS d, 0D AS f FROM (SELECT k, g, n FROM (A)) PIVOT (sum(n) FOR g IN ('a', 'b'))",
                "EXACT SELECT " + COLUMNS + " FROM (SELECT *, " + pick("row_number()", "rank()")
                        + " OVER (PARTITION BY " + key + " ORDER BY " + total + ") AS r FROM (A)) WHERE r "
                        + pick("= 1", "<= 2"),
                "EXACT SELECT k, g, " + pick("sum(n)", "lag(n)", "count(*)") + " OVER (PARTITION BY " + key
                        + " ORDER BY " + total + ") AS n, d, f FROM (A)",
                "EXACT SELECT * FROM (SELECT * FROM (A) ORDER BY " + total + " LIMIT " + (1 + random.nextInt(6)) + ")");
        boolean compares = template.startsWith("EXACT ");
        String sql = template.replace("EXACT ", "")
                .replace("(A)", "(\0)")
                .replace("(B)", "(" + comparable(b, compares) + ")")
                .replace("\0", comparable(a, compares));
        boolean both = template.contains("(B)");
        boolean exact =
                compares || (a.exact() && (!both || b.exact()) && !template.matches(".*(sum\\(f|avg\\(f|stddev).*"));
        return new Query(sql, both ? Sets.union(a.tables(), b.tables()) : a.tables(), exact);
    }

    /** Only the base tables have the columns ts and nt, a time with a zone and one without. */
    private Query byTime(String table) {
        String other = RandomHistory.TABLES.get(random.nextInt(RandomHistory.TABLES.size()));
        String time = pick("ts", "nt");
        String sql = pick(
                "SELECT day(ts) - 7 AS k, g, CAST(hour(" + pick("ts", "CAST(nt AS TIMESTAMP)")
                        + ") % 9 AS BIGINT) AS n, d, f FROM " + table,
                "SELECT " + COLUMNS + " FROM " + table + " WHERE " + time
                        + pick(" >= '2026-03-08'", " = '2026-03-08 02:30:00'", " <> ts"),
                "SELECT a.k, b.g, a.n, b.d, a.f FROM " + table + " a " + pick("", "LEFT") + " JOIN OTHER b ON a." + time
                        + " = b." + pick("ts", "nt") + " AND a.k = b.k",
                "SELECT hour(" + time + ") % 7 AS k, g, sum(n) AS n, max(d) AS d, 0D AS f FROM " + table
                        + " GROUP BY g, " + time);
        return new Query(
                sql.replace("OTHER", other), Set.copyOf(List.of(table, sql.contains("OTHER") ? other : table)), true);
    }

    private static String comparable(Query query, boolean compares) {
        return query.exact() || !compares ? query.sql() : "SELECT k, g, n, d, 0D AS f FROM (" + query.sql() + ")";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
