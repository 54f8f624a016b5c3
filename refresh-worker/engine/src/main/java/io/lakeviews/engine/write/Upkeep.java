package io.lakeviews.engine.write;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compacts and checkpoints the tables that we write. */
public final class Upkeep {
    private static final int COMMITS_PER_CHECKPOINT = 50;
    /** So many files of about one size are merged; each row is then rewritten only a few times. */
    private static final int FAN_IN = 10;

    private static final long SMALL_ROWS = 5000;

    /** The view's refreshes wait while files are rewritten. */
    private static final int PURGED_AT_ONCE = 4;

    private final DeltaTables tables;
    private final TableEditor editor;
    private final Instant purgeBefore;

    /** A file from before {@code purgeBefore} is rewritten even for one deleted row, so that the row leaves the storage. */
    public Upkeep(DeltaTables tables, TableEditor editor, Instant purgeBefore) {
        this.purgeBefore = purgeBefore;
        this.tables = tables;
        this.editor = editor;
    }

    /** The files worth rewriting: many of one size in one partition, and those that are mostly deleted rows. */
    static List<DataFile> worthRewriting(List<DataFile> files) {
        Stream<DataFile> crowded = files.stream()
                .filter(file -> file.size() < RowWriter.FILE_BYTES / FAN_IN)
                .collect(groupingBy(
                        file -> List.of(file.partition(), (int)
                                Math.log10((double) Math.max(SMALL_ROWS, file.liveRows()) / SMALL_ROWS * 2)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .filter(alike -> alike.size() >= FAN_IN)
                .flatMap(List::stream);
        return Stream.concat(
                        crowded,
                        files.stream().filter(file -> file.deletedRows() > Math.max(SMALL_ROWS, file.liveRows())))
                .distinct()
                .toList();
    }

    public FileChange compact(Stored.Table table) {
        List<DataFile> files = Stream.concat(
                        worthRewriting(table.files()).stream(),
                        table.files().stream()
                                .filter(file -> file.deleted() != null && file.modified() < purgeBefore.toEpochMilli())
                                .limit(PURGED_AT_ONCE))
                .distinct()
                .toList();
        return files.isEmpty() ? FileChange.NONE : FileChange.replacing(files, editor.rewrite(table.layout(), files));
    }

    /** Whether it rewrote files. */
    public boolean compactAndCheckpoint(TableState table) {
        FileChange change = compact(
                new Stored.Table(table.layout(), List.copyOf(table.files().values())));
        Optional<TableState> compacted = change.isEmpty()
                ? Optional.empty()
                : tables.commit(new Commit(table.root(), Optional.of(table), "OPTIMIZE").rearrange(change));
        checkpointIfDue(compacted.orElse(table));
        return compacted.isPresent();
    }

    public boolean checkpointIfDue(TableState table) {
        Path pointer = checkpointPointer(table);
        boolean due = table.version()
                >= COMMITS_PER_CHECKPOINT
                        + (Files.exists(pointer)
                                ? Json.read(Disk.unchecked(() -> Files.readString(pointer)), JsonNode.class)
                                        .path("version")
                                        .asLong()
                                : 0);
        if (due) {
            tables.checkpoint(table);
        }
        return due;
    }

    static Path checkpointPointer(TableState table) {
        return DeltaLogFiles.log(table.root()).resolve("_last_checkpoint");
    }
}
