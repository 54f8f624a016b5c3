package io.lakeviews.engine.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Makes changes to tables, each with what it means for a view that reads the table. */
final class RandomHistory {
    enum Effect {
        ROWS,
        NONE,
        /** It has another history now. */
        REPLACED
    }

    record Step(String table, List<String> statements, Effect effect) {
        Step(String table, String sql, Effect effect) {
            this(table, List.of(sql), effect);
        }
    }

    static final List<String> TABLES = List.of("t0", "t1", "t2");
    static final List<String> TEXT_TYPES = List.of("STRING", "CHAR(4)", "STRING COLLATE UTF8_LCASE", "VARCHAR(4)");

    private final Random random;
    private final String textType;
    private final Map<String, String> declarations = new HashMap<>();
    private int addedColumns;

    RandomHistory(Random random, String textType) {
        this.random = random;
        this.textType = textType;
    }

    List<String> create() {
        return TABLES.stream()
                .flatMap(table -> {
                    declarations.put(
                            table,
                            " TABLE " + table + " (k INT, g "
                                    + (textType.startsWith("CHAR")
                                            ? pick(textType, textType, "CHAR(6)", "STRING")
                                            : textType)
                                    + ", n BIGINT, d DECIMAL(12,2), f DOUBLE, ts TIMESTAMP, nt TIMESTAMP_NTZ, unread INT)"
                                    + pick(
                                            "",
                                            "",
                                            "",
                                            textType.contains("COLLATE")
                                                    ? " PARTITIONED BY (k)"
                                                    : " PARTITIONED BY (g)",
                                            " PARTITIONED BY (ts)",
                                            " PARTITIONED BY (nt)")
                                    + " TBLPROPERTIES ('delta.enableDeletionVectors' = '" + random.nextBoolean()
                                    + "', 'delta.enableChangeDataFeed' = '" + random.nextBoolean()
                                    + "', 'delta.columnMapping.mode' = '" + pick("none", "none", "name", "id") + "')");
                    return Stream.of("CREATE" + declarations.get(table), insert(table, "INTO", 12));
                })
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
        return switch (random.nextInt(16)) {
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
            case 13 ->
                new Step(
                        table,
                        "INSERT OVERWRITE " + table + " SELECT * FROM " + table + " WHERE n IS DISTINCT FROM 3",
                        Effect.ROWS);
            // Under column mapping a replaced table's columns are other columns.
            case 14 ->
                declarations.get(table).contains("'none'")
                        ? new Step(
                                table,
                                List.of("CREATE OR REPLACE" + declarations.get(table), insert(table, "INTO", 10)),
                                Effect.ROWS)
                        : new Step(
                                table,
                                List.of(
                                        "DROP TABLE " + table,
                                        "CREATE" + declarations.get(table),
                                        insert(table, "INTO", 10)),
                                Effect.REPLACED);
            default ->
                new Step(table, "ALTER TABLE " + table + " ADD COLUMN extra" + addedColumns++ + " STRING", Effect.NONE);
        };
    }

    private String insert(String table, String how, int rows) {
        List<String> values = new ArrayList<>();
        while (values.size() < rows) {
            String row = "(" + orNull("" + random.nextInt(7)) + ", "
                    + orNull(pick("'a'", "'a'", "'b'", "'c c'", "'A'", "'a '")) + ", "
                    + orNull("" + random.nextInt(9)) + ", " + orNull(random.nextInt(9) + "." + random.nextInt(100))
                    + ", " + orNull(pick("0.1D", "2.5D", "0.7D", "3D", "1e20D", "double('NaN')", "double('Infinity')"))
                    + ", " + time("TIMESTAMP") + ", " + time("TIMESTAMP_NTZ") + ", 0)";
            values.addAll(Collections.nCopies(random.nextInt(5) == 0 ? 2 : 1, row));
        }
        return "INSERT " + how + " " + table + " (" + RandomViews.COLUMNS + ", ts, nt, unread) VALUES "
                + String.join(", ", values);
    }

    /** Around a midnight and a change to summer time. */
    private String time(String type) {
        return orNull(type + " '2026-03-" + pick("07 23:30:00", "08 02:30:00", "08 07:00:00.000001") + "'");
    }

    private String orNull(String value) {
        return random.nextInt(7) == 0 ? "NULL" : value;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
