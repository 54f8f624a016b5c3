package io.lakeviews.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Another engine, which keeps changing the table {@code t} and the folder {@code Files/in}. The table holds some of the
 * batches of the table {@code pool}, so each of its versions can be told again after its files have gone.
 */
final class SourceWriter implements AutoCloseable {
    private static final int BATCHES = 30;
    private static final int ROWS = 20;

    private final Lakehouse house;
    private final Random random;
    private final Path table;
    private final Path folder;
    private final Map<Integer, String> live = new TreeMap<>();
    private final Map<TableVersion, Set<Integer>> history = new HashMap<>();
    private final Set<String> files = new TreeSet<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private TableVersion at;
    private Future<?> writing;

    SourceWriter(Lakehouse house, Random random) throws IOException {
        this.house = house;
        this.random = random;
        this.table = house.path("Tables/dbo/t");
        this.folder = Files.createDirectories(house.path("Files/in"));
        house.sql(
                "CREATE TABLE pool PARTITIONED BY (batch) AS SELECT id, id % 5 AS grp, id * 37 % 101 AS amount, id div "
                        + ROWS + " AS batch FROM range(0, " + BATCHES * ROWS + ", 1, 1)");
        recreate();
        Files.writeString(folder.resolve("first.csv"), "n\n-1\n");
    }

    void start() {
        writing = thread.scheduleWithFixedDelay(() -> Disk.unchecked(this::change), 0, 700, TimeUnit.MILLISECONDS);
    }

    synchronized void recreate() throws IOException {
        Disk.delete(table);
        Files.createDirectories(DeltaLogFiles.log(table));
        live.clear();
        at = new TableVersion(UUID.randomUUID().toString(), -1, null);
        String schema = Json.write(Map.of(
                "type",
                "struct",
                "fields",
                Stream.of("id", "grp", "amount")
                        .map(name -> Map.of("name", name, "type", "long", "nullable", true, "metadata", Map.of()))
                        .toList()));
        commit(
                Map.of("protocol", Map.of("minReaderVersion", 1, "minWriterVersion", 2)),
                Map.of(
                        "metaData",
                        Map.of(
                                "id",
                                at.tableId(),
                                "format",
                                Map.of("provider", "parquet", "options", Map.of()),
                                "schemaString",
                                schema,
                                "partitionColumns",
                                List.of(),
                                "configuration",
                                Map.of())),
                toggle(0));
    }

    /** With no retention, and just after a delete, so that the views have not read that yet. */
    synchronized void vacuum() throws IOException {
        commit(toggle(
                live.keySet().stream().filter(batch -> batch > 0).findFirst().orElse(1)));
        Disk.children(table).stream()
                .filter(file -> Files.isRegularFile(file)
                        && !live.containsValue(file.getFileName().toString()))
                .forEach(Disk::deleteQuietly);
    }

    /** As a subquery. */
    synchronized String rowsAt(TableVersion version) {
        return history.get(new TableVersion(version.tableId(), version.version(), null)).stream()
                .map(String::valueOf)
                .collect(joining(",", "(SELECT id, grp, amount FROM pool WHERE batch IN (", "))"));
    }

    synchronized List<String> fileRows() {
        return Stream.concat(Stream.of("-1"), files.stream()).toList();
    }

    @Override
    public void close() throws InterruptedException {
        assertThat(writing).as("The writer").isNotDone();
        thread.shutdown();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    private synchronized TableVersion change() throws IOException {
        commit(toggle(1 + random.nextInt(BATCHES - 1)));
        String number = "" + random.nextInt(3 * BATCHES);
        if (Integer.parseInt(number) < BATCHES && !Files.deleteIfExists(folder.resolve(number + ".csv"))) {
            Files.move(
                    Files.writeString(folder.resolve(".new"), "n\n" + number + "\n"), folder.resolve(number + ".csv"));
            files.add(number);
        } else {
            files.remove(number);
        }
        return at;
    }

    private Object toggle(int batch) throws IOException {
        if (live.containsKey(batch)) {
            return Map.of(
                    "remove",
                    Map.of(
                            "path",
                            live.remove(batch),
                            "dataChange",
                            true,
                            "deletionTimestamp",
                            System.currentTimeMillis()));
        }
        live.put(batch, UUID.randomUUID() + ".parquet");
        Path file = Files.copy(
                Disk.children(house.path("Tables/dbo/pool/batch=" + batch)).get(0), table.resolve(live.get(batch)));
        return Map.of(
                "add",
                Map.of(
                        "path",
                        live.get(batch),
                        "size",
                        Files.size(file),
                        "partitionValues",
                        Map.of(),
                        "modificationTime",
                        1,
                        "dataChange",
                        true,
                        "stats",
                        "{\"numRecords\":" + ROWS + "}"));
    }

    private void commit(Object... actions) throws IOException {
        at = new TableVersion(at.tableId(), at.version() + 1, null);
        history.put(at, Set.copyOf(live.keySet()));
        Files.move(
                Files.write(
                        DeltaLogFiles.log(table).resolve(".new"),
                        Arrays.stream(actions).map(Json::write).toList()),
                DeltaLogFiles.commit(table, at.version()));
    }
}
