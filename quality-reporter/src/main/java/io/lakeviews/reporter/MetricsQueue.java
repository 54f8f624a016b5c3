package io.lakeviews.reporter;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.Database;
import io.lakeviews.support.Ordinals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The rows that wait for {@code sys_dq_metrics}. The table records the last row that it has of each writer, so none is
 * appended twice. Each start of the reporter is a new writer, so its rows are never taken for old ones, whatever has
 * become of the clock or the database.
 */
final class MetricsQueue {
    /** The first release had only this one. */
    private static final String WRITER = "lakeviews-quality-reporter";

    record Pending(String writer, long place, Outcome outcome) {
        Pending {
            writer = requireNonNullElse(writer, WRITER);
        }
    }

    private final String writer = WRITER + "-" + UUID.randomUUID();
    private final Database database;
    private final Ordinals places;
    private final Supplier<MetricsTable> table;

    MetricsQueue(Database database, Lake lake) {
        this.database = database;
        this.places = new Ordinals(database, "quality.table_rows");
        this.table = Suppliers.memoize(() -> new MetricsTable(lake));
    }

    /** These updates must be stored in the order in which they were made. */
    Database.Update add(Outcome outcome) {
        places.catchUp();
        long place = places.next();
        return Database.Update.of(
                "INSERT INTO quality.table_rows VALUES (?, ?, ?)",
                place,
                Json.write(new Pending(writer, place, outcome)),
                writer);
    }

    void write() {
        database.read(Pending.class, "SELECT body FROM quality.table_rows ORDER BY place LIMIT 100000").stream()
                .collect(groupingBy(Pending::writer, LinkedHashMap::new, Collectors.toList()))
                .forEach((author, rows) -> {
                    table.get().append(author, rows);
                    database.update(List.of(Database.Update.of(
                            "DELETE FROM quality.table_rows WHERE writer = ? AND place <= ?",
                            author,
                            rows.get(rows.size() - 1).place())));
                });
    }
}
