package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.groupingBy;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import io.lakeviews.engine.delta.DeltaTables;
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
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.jspecify.annotations.Nullable;

/**
 * The files that hold what changed between two versions of a table.
 *
 * @param feed Delta change files, whose rows say which way they went
 */
public record CapturedChange(List<Slice> inserted, List<Slice> deleted, List<DataFile> feed) {
    private static final int FEED_BYTES_PER_ROW = 30;

    private record Term(String path, DataFile.@Nullable DeletedRows deleted) {}

    /** Reads only the log and deletion vectors. A commit that changes no data adds nothing. */
    public static CapturedChange between(DeltaTables tables, TableState old, long version) {
        Map<String, DataFile> known = new HashMap<>();
        Map<Term, Integer> weights = new LinkedHashMap<>();
        List<DataFile> feed = new ArrayList<>();
        boolean sameMetadata = true;
        List<LogEntry> entries = LongStream.rangeClosed(old.version() + 1, version)
                .mapToObj(next -> tables.entry(old.root(), next))
                .toList();
        for (LogEntry entry : entries) {
            if (entry.metadata()
                    .filter(changed ->
                            !changed.partitionSchema().sameType(old.metadata().partitionSchema()))
                    .isPresent()) {
                throw new FullRefreshNeeded(
                        Reason.SOURCE_SCHEMA_CHANGED,
                        "The partitioning of " + old.root().getFileName() + " changed.");
            }
            sameMetadata &= entry.metadata().isEmpty();
        }
        for (LogEntry entry : entries) {
            entry.added().forEach(added -> known.put(added.file().path(), added.file()));
            // Change files follow the schema of their day.
            if (sameMetadata && !entry.changeFiles().isEmpty()) {
                feed.addAll(entry.changeFiles());
            } else {
                weigh(entry.added(), 1, weights);
                weigh(entry.removed(), -1, weights);
            }
        }
        CapturedChange change = new CapturedChange(new ArrayList<>(), new ArrayList<>(), feed);
        Map<String, List<Term>> byPath =
                weights.keySet().stream().collect(groupingBy(Term::path, LinkedHashMap::new, Collectors.toList()));
        byPath.forEach((path, terms) -> {
            DataFile file = known.getOrDefault(path, old.files().get(path));
            // A writer may remove a file that the table never had.
            if (file != null) {
                change.pair(old.root(), versions(file, terms, weights, 1), versions(file, terms, weights, -1));
            }
        });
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

    private static void weigh(List<LogEntry.FileAction> actions, int sign, Map<Term, Integer> weights) {
        actions.stream()
                .filter(LogEntry.FileAction::dataChange)
                .forEach(action -> weights.merge(
                        new Term(action.file().path(), action.file().deleted()), sign, Integer::sum));
    }

    private static Deque<DataFile> versions(DataFile file, List<Term> terms, Map<Term, Integer> weights, int sign) {
        Deque<DataFile> versions = new ArrayDeque<>();
        terms.forEach(term -> versions.addAll(Collections.nCopies(
                Math.max(0, sign * weights.getOrDefault(term, 0)), file.withDeleted(term.deleted()))));
        return versions;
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
