package io.lakeviews.engine.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes changes to tables, each with what it means for a view that reads the table. */
final class RandomHistory {
    enum Effect {
        ROWS,
        NONE
    }

    record Step(String table, String sql, Effect effect) {}

    static final List<String> TABLES = List.of("t0", "t1", "t2");

    private final Random random;
    private int addedColumns;

    RandomHistory(Random random) {
        this.random = random;
    }

    List<String> create() {
        return TABLES.stream()
                .flatMap(table -> Stream.of(
                        "CREATE TABLE " + table + " (k INT, g STRING, n BIGINT, d DECIMAL(12,2), f DOUBLE, unread INT)"
                                + pick("", "", " PARTITIONED BY (g)")
                                + " TBLPROPERTIES ('delta.enableDeletionVectors' = '" + random.nextBoolean()
                                + "', 'delta.enableChangeDataFeed' = '" + random.nextBoolean()
                                + "', 'delta.columnMapping.mode' = '" + pick("none", "none", "name", "id") + "')",
                        insert(table, "INTO", 12)))
                .toList();
    }

    Step step() {
        String table = TABLES.get(random.nextInt(TABLES.size()));
        String where = pick(
                "k = " + random.nextInt(7),
                "n < " + random.nextInt(4),
                "g = 'a'",
                "k IS NULL OR f > 1e10",
                "isnan(f) OR n = 7");
        return switch (random.nextInt(14)) {
            case 0, 1, 2, 3 -> new Step(table, insert(table, "INTO", 1 + random.nextInt(5)), Effect.ROWS);
            case 4, 5 -> new Step(table, "DELETE FROM " + table + " WHERE " + where, Effect.ROWS);
            case 6, 7 ->
                new Step(
                        table,
                        "UPDATE " + table + " SET "
                                + pick("n = n + 1", "k = (k + 3) % 7", "g = 'b', d = NULL", "unread = 1", "f = 0.1")
                                + " WHERE " + where,
                        Effect.ROWS);
            case 8 ->
                new Step(
                        table,
                        "MERGE INTO " + table + " t USING (SELECT " + random.nextInt(8)
                                + " AS k) s ON t.k = s.k WHEN MATCHED AND n > 4 THEN DELETE WHEN MATCHED THEN UPDATE SET n = 9 WHEN NOT MATCHED THEN INSERT (k, g) VALUES (s.k, 'c')",
                        Effect.ROWS);
            case 9 -> new Step(table, insert(table, "OVERWRITE", 8), Effect.ROWS);
            case 10 -> new Step(table, "RESTORE TABLE " + table + " TO VERSION AS OF 1", Effect.ROWS);
            case 11 -> new Step(table, "OPTIMIZE " + table, Effect.NONE);
            case 12 -> new Step(table, "VACUUM " + table, Effect.NONE);
            default ->
                new Step(table, "ALTER TABLE " + table + " ADD COLUMN extra" + addedColumns++ + " STRING", Effect.NONE);
        };
    }

    private String insert(String table, String how, int rows) {
        List<String> values = new ArrayList<>();
        while (values.size() < rows) {
            String row = "(" + orNull("" + random.nextInt(7)) + ", " + orNull(pick("'a'", "'b'", "'c c'")) + ", "
                    + orNull("" + random.nextInt(9)) + ", " + orNull(random.nextInt(9) + "." + random.nextInt(100))
                    + ", " + orNull(pick("0.1D", "2.5D", "0.7D", "3D", "1e20D", "double('NaN')", "double('Infinity')"))
                    + ", 0)";
            values.addAll(Collections.nCopies(random.nextInt(5) == 0 ? 2 : 1, row));
        }
        return "INSERT " + how + " " + table + " (" + RandomViews.COLUMNS + ", unread) VALUES "
                + String.join(", ", values);
    }

    private String orNull(String value) {
        return random.nextInt(7) == 0 ? "NULL" : value;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
