package io.lakeviews.engine.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Reads Delta logs. Recent states are kept, so following a table costs one small file a commit. Thread-safe. */
public final class DeltaTables {
    private static final int KEPT_VERSIONS = 8;
    private static final int KEPT_FILES = 2_000_000;
    /** Past this many commits a checkpoint is the quicker way. */
    private static final int MAX_REPLAY = 200;

    private record CommitFile(Path table, long version, String stamp) {}

    private final KernelLog kernel;
    private final Cache<Path, NavigableMap<Long, TableState>> states = Caffeine.newBuilder()
            .maximumWeight(KEPT_FILES)
            .<Path, NavigableMap<Long, TableState>>weigher((table, kept) -> kept.values().stream()
                    .mapToInt(state -> 20 + state.files().size())
                    .sum())
            .build();
    private final Cache<CommitFile, LogEntry> entries = Caffeine.newBuilder()
            .maximumWeight(KEPT_FILES / 20)
            .expireAfterAccess(Duration.ofSeconds(20))
            .<CommitFile, LogEntry>weigher(
                    (file, entry) -> 20 + entry.added().size() + entry.removed().size())
            .build();

    public DeltaTables(Configuration hadoop) {
        this.kernel = new KernelLog(hadoop);
    }

    /** Empty if there is no Delta table at that place. */
    public Optional<TableState> latest(Path table) {
        SourceHead known = Optional.ofNullable(kept(table).lastEntry())
                .map(last -> new SourceHead(
                        SourceHead.Kind.DELTA, last.getKey(), last.getValue().stamp()))
                .orElse(SourceHead.MISSING);
        SourceHead head = DeltaLogFiles.head(table, known);
        return head.kind() == SourceHead.Kind.DELTA ? Optional.of(at(table, head.version())) : Optional.empty();
    }

    /** For a table that was read or written a moment ago. It asks the storage only if that state was not kept. */
    public Optional<TableState> lastSeen(Path table) {
        return Optional.ofNullable(kept(table).lastEntry())
                .map(Map.Entry::getValue)
                .or(() -> latest(table));
    }

    /** Throws {@link HistoryUnavailableException} if the log cannot give that version. */
    public TableState at(Path table, long version) {
        Map.Entry<Long, TableState> nearest = kept(table).floorEntry(version);
        if (nearest != null && !isCurrent(nearest.getValue())) {
            states.invalidate(table);
            nearest = null;
        }
        if (nearest != null && nearest.getKey() == version) {
            return nearest.getValue();
        }
        if (nearest == null || version - nearest.getKey() > MAX_REPLAY) {
            return keep(load(table, version));
        }
        TableState state = nearest.getValue();
        while (state.version() < version) {
            LogEntry entry = entry(table, state.version() + 1);
            // Kernel refuses a protocol that it cannot read.
            state = entry.protocol().isPresent() ? load(table, state.version() + 1) : state.after(entry);
        }
        return keep(state);
    }

    /**
     * Whether the table has come to this state by way of that version. It has not if it was recreated, or restored from
     * a backup that lacks the version. A version that has expired from the log gets the benefit of the doubt.
     */
    public boolean descendsFrom(TableState table, TableVersion earlier) {
        if (!table.metadata().id().equals(earlier.tableId()) || table.version() < earlier.version()) {
            return false;
        }
        try {
            return earlier.commit() == null
                    || earlier.commit()
                            .equals((table.version() == earlier.version() ? table : at(table.root(), earlier.version()))
                                    .commit());
        } catch (HistoryUnavailableException e) {
            return true;
        }
    }

    /** Throws {@link HistoryUnavailableException} if the commit has expired. */
    public LogEntry entry(Path table, long version) {
        return entries.get(new CommitFile(table, version, stamp(table, version)), file -> {
            try {
                return LogEntry.parse(file.stamp(), Files.readAllLines(DeltaLogFiles.commit(table, version)));
            } catch (NoSuchFileException e) {
                throw new HistoryUnavailableException(table, version, e);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Commits at exactly the version after the commit's base. Empty if another writer got there first. */
    public Optional<TableState> commit(Commit commit) {
        Optional<TableState> base = commit.base();
        if (base.isPresent() && !isCurrent(base.get())) {
            return Optional.empty();
        }
        Path table = commit.table();
        long version = commit.version();
        List<String> lines = commit.lines();
        Disk.prepareFolder(DeltaLogFiles.log(table));
        commit.folders().forEach(Disk::sync);
        if (!ExclusiveLogStore.putIfAbsent(
                DeltaLogFiles.commit(table, version), (String.join("\n", lines) + "\n").getBytes(UTF_8))) {
            return Optional.empty();
        }
        LogEntry entry = entry(table, version);
        return Optional.of(keep(base.orElseGet(() -> new TableState(
                        table,
                        -1,
                        "",
                        "",
                        entry.metadata().orElseThrow(),
                        entry.protocol().orElseThrow(),
                        Map.of(),
                        Map.of()))
                .after(entry)));
    }

    public void checkpoint(TableState state) {
        kernel.checkpoint(state.root(), state.version());
    }

    /**
     * Kernel is quick, but it cannot read a column of type void, and does not see that two absolute paths name one file.
     */
    private TableState load(Path table, long version) {
        String stamp = stamp(table, version);
        String commit;
        try (Stream<String> lines = Files.lines(DeltaLogFiles.commit(table, version))) {
            commit = CommitId.of(lines.iterator());
        } catch (NoSuchFileException e) {
            throw new HistoryUnavailableException(table, version, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            TableState state = kernel.load(table, version, stamp, commit);
            return state.files().values().stream().anyMatch(DataFile::isAbsolute)
                    ? SparkLog.load(table, version, stamp, commit)
                    : state;
        } catch (HistoryUnavailableException refusal) {
            try {
                return SparkLog.load(table, version, stamp, commit);
            } catch (Exception e) { // Scala throws checked exceptions undeclared.
                refusal.addSuppressed(e);
                throw refusal;
            }
        }
    }

    private static boolean isCurrent(TableState state) {
        return DeltaLogFiles.stamp(state.root(), state.version()).equals(Optional.of(state.stamp()));
    }

    private static String stamp(Path table, long version) {
        return DeltaLogFiles.stamp(table, version)
                .orElseThrow(() -> new HistoryUnavailableException(table, version, null));
    }

    private NavigableMap<Long, TableState> kept(Path table) {
        return requireNonNullElse(states.getIfPresent(table), Collections.emptyNavigableMap());
    }

    private TableState keep(TableState state) {
        states.asMap().compute(state.root(), (table, old) -> {
            NavigableMap<Long, TableState> kept = old == null ? new TreeMap<>() : new TreeMap<>(old);
            if (kept.size() >= KEPT_VERSIONS) {
                kept.pollFirstEntry();
            }
            kept.put(state.version(), state);
            return kept;
        });
        return state;
    }
}
