package io.lakeviews.engine.incremental;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.LogEntry;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.scan.Slice;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;

/**
 * The files that hold what changed between two versions of a table.
 *
 * @param feed Delta change files, whose rows say which way they went
 */
public record CapturedChange(List<Slice> inserted, List<Slice> deleted, List<DataFile> feed) {
    private static final int FEED_BYTES_PER_ROW = 30;

    /** How often one file came, less how often it went, under each of its deletion vectors. */
    private record Versions(DataFile file, Map<Optional<DataFile.DeletedRows>, Integer> weights) {
        void count(Path table, DataFile version, int sign) {
            if (version.size() != file.size() || !version.partition().equals(file.partition())) {
                throw new FullRefreshNeeded(
                        Reason.HISTORY_UNAVAILABLE,
                        "A file of " + table.getFileName() + " was written again under its old name.");
            }

            weights.merge(Optional.ofNullable(version.deleted()), sign, Integer::sum);
        }

        Deque<DataFile> net(int sign) {
            Deque<DataFile> versions = new ArrayDeque<>();
            weights.forEach((vector, weight) -> versions.addAll(
                    Collections.nCopies(Math.max(0, sign * weight), file.withDeleted(vector.orElse(null)))));
            return versions;
        }
    }

    /** Reads only the log and deletion vectors. A commit that changes no data adds nothing. */
    public static CapturedChange between(DeltaTables tables, TableState old, long version) {
        Path table = old.root();
        List<LogEntry> entries = LongStream.rangeClosed(old.version() + 1, version)
                .mapToObj(next -> tables.entry(table, next))
                .toList();
        List<Metadata> metadata =
                entries.stream().flatMap(entry -> entry.metadata().stream()).toList();
        if (metadata.stream()
                .anyMatch(changed ->
                        !changed.partitionSchema().sameType(old.metadata().partitionSchema()))) {
            throw new FullRefreshNeeded(
                    Reason.SOURCE_SCHEMA_CHANGED, "The partitioning of " + table.getFileName() + " changed.");
        }
        Map<String, DataFile> live = new HashMap<>();
        entries.stream()
                .flatMap(entry -> Stream.concat(entry.added().stream(), entry.removed().stream()))
                .map(action -> action.file().key(table))
                .forEach(key -> live.computeIfAbsent(key, old.files()::get));
        CapturedChange change = new CapturedChange(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<String, Versions> byFile = new LinkedHashMap<>();
        Function<DataFile, Versions> versions =
                file -> byFile.computeIfAbsent(file.key(table), key -> new Versions(file, new LinkedHashMap<>()));
        for (LogEntry entry : entries) {
            FileChange effect = entry.applyTo(table, live);
            // Change files follow the schema of their day.
            if (metadata.isEmpty() && !effect.changeFiles().isEmpty()) {
                change.feed.addAll(effect.changeFiles());
            } else {
                effect.added().forEach(file -> versions.apply(file).count(table, file, 1));
                effect.removed().forEach(file -> versions.apply(file).count(table, file, -1));
            }
        }
        byFile.values().forEach(file -> change.pair(table, file.net(1), file.net(-1)));
        return change;
    }

    public boolean isEmpty() {
        return inserted.isEmpty() && deleted.isEmpty() && feed.isEmpty();
    }

    public boolean onlyInserts() {
        return deleted.isEmpty() && feed.isEmpty();
    }

    public long rowsInserted() {
        return inserted.stream().mapToLong(Slice::rows).sum() + feedRows() / 2;
    }

    public long rowsDeleted() {
        return deleted.stream().mapToLong(Slice::rows).sum() + feedRows() / 2;
    }

    private long feedRows() {
        return feed.stream().mapToLong(DataFile::size).sum() / FEED_BYTES_PER_ROW;
    }

    /** One file under two deletion vectors differs only in the rows that one of them has. */
    private void pair(Path table, Deque<DataFile> added, Deque<DataFile> removed) {
        while (!added.isEmpty() && !removed.isEmpty()) {
            DataFile after = added.pop();
            DataFile before = removed.pop();
            hiddenBy(table, before, after).ifPresent(deleted::add);
            hiddenBy(table, after, before).ifPresent(inserted::add);
        }
        inserted.addAll(Slice.whole(added));
        deleted.addAll(Slice.whole(removed));
    }

    private static Optional<Slice> hiddenBy(Path table, DataFile shown, DataFile hiding) {
        RoaringBitmapArray rows = DeletionVectors.read(table.toString(), hiding.deleted());
        rows.andNot(DeletionVectors.read(table.toString(), shown.deleted()));
        return rows.isEmpty() ? Optional.empty() : Optional.of(new Slice(shown, hiding.deleted(), 0));
    }
}
