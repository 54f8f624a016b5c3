package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Comparators;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.DeletionVectors;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.tables.LakeTables;
import io.lakeviews.engine.write.Leftovers;
import io.lakeviews.engine.write.Manifests;
import io.lakeviews.engine.write.Stored;
import io.lakeviews.engine.write.TableEditor;
import io.lakeviews.engine.write.Upkeep;
import io.lakeviews.engine.write.Vacuum;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps the tables that we write in good shape, after a refresh has reported. Call it from one thread. */
public final class Maintenance {
    private static final Duration DAY = Duration.ofDays(1);
    /** Lets a query of the quarantine finish. */
    private static final Duration QUARANTINE_RETENTION = Duration.ofMinutes(10);

    /** Nobody else reads a stage. This only allows for coarse file times. */
    private static final Duration STAGE_RETENTION = Duration.ofSeconds(3);

    private static final Duration LONGEST_ATTEMPT = Duration.ofDays(7);

    /** The reporter's table needs no later Delta writer. One that does is another engine's to rewrite. */
    private static final int PLAIN_WRITER = 2;

    private final EngineParts parts;
    private final Set<TableName> recentMetrics = Collections.newSetFromMap(Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .<TableName, Boolean>build()
            .asMap());

    public Maintenance(EngineParts parts) {
        this.parts = parts;
    }

    /** For a view that this process has just taken over, perhaps from one that died while it wrote. */
    public void sweepLeftovers(ViewHome home) {
        parts.tables()
                .latest(home.table())
                .filter(LakeTables::isView)
                .ifPresent(view -> Leftovers.sweep(parts.tables(), view));
        parts.tables().latest(home.landing()).ifPresent(landing -> Leftovers.sweep(parts.tables(), landing));
    }

    /** The caller keeps this process's refreshes of the view out meanwhile. */
    public void run(ViewHome home, List<TableVersion> stillRead) {
        run(home, stillRead, false);
    }

    /**
     * The same, and it also takes deleted rows out of some files that have outlived the retention. True if there may be
     * more such files.
     */
    boolean purge(ViewHome home, List<TableVersion> stillRead) {
        return run(home, stillRead, true);
    }

    /** Whether work that is done once a day is due. If so, it is not due again for a day. */
    static boolean startsDaily(Path marker) {
        boolean due = Disk.modified(marker).plus(DAY).isBefore(Instant.now());
        if (due) {
            Disk.prepareFolder(requireNonNull(marker.getParent()));
            Disk.unchecked(() -> Files.write(marker, new byte[0]));
        }
        return due;
    }

    private boolean run(ViewHome home, List<TableVersion> stillRead, boolean purges) {
        boolean rewrote = false;
        try (Runner runner = parts.runner(Map.of())) {
            Optional<TableState> landing = parts.tables().latest(home.landing());
            if (landing.isPresent()) {
                rewrote = upkeep(runner, landing.get(), purges).compactAndCheckpoint(landing.get());
                vacuumDaily(landing.get(), home.hidden().resolve("landing-vacuumed"), stillRead);
            }
            Optional<TableState> view = parts.tables().latest(home.table());
            // By now another view may have the name.
            Optional<Progress> progress = view.flatMap(Progress::of)
                    .filter(recorded -> home.hidden()
                            .getFileName()
                            .toString()
                            .equals(recorded.definition().id()));
            if (progress.isPresent()
                    && RefreshDecision.changedOutside(parts.tables(), view.orElseThrow(), progress.get())
                            .isEmpty()) {
                Upkeep upkeep = upkeep(runner, view.get(), purges);
                TableState compacted =
                        compact(upkeep, home, view.get(), progress.get()).orElse(view.get());
                rewrote |= compacted.version() > view.get().version();
                if (upkeep.checkpointIfDue(compacted)
                        || purges
                        || progress.get().outcome().policy() == RefreshPolicy.FULL) {
                    sweep(home, compacted);
                }
                vacuumDaily(compacted, home.hidden().resolve("vacuumed"), stillRead);
            }
        }
        return rewrote;
    }

    /** The reporter appends a small file to the view's lakehouse every few seconds, and has no Spark to merge them. */
    public void keepMetricsTable(TableName view, List<TableVersion> stillRead) {
        TableName name = Lake.metricsTable(view);
        if (recentMetrics.contains(name)) {
            return;
        }
        recentMetrics.add(name);
        Lake lake = parts.lake().lake();
        try (Runner runner = parts.runner(Map.of())) {
            parts.tables()
                    .latest(lake.table(name))
                    .filter(table -> table.protocol().minWriterVersion() <= PLAIN_WRITER
                            && !parts.lake().paths().isLinked(table.root()))
                    .ifPresent(table -> {
                        upkeep(runner, table, false).compactAndCheckpoint(table);
                        vacuumDaily(table, lake.hidden(name, "metrics").resolve("vacuumed"), stillRead);
                    });
        }
    }

    private Upkeep upkeep(Runner runner, TableState table, boolean purges) {
        return new Upkeep(
                parts.tables(),
                new TableEditor(runner, parts.scanner()),
                purges ? Instant.now().minus(Vacuum.retention(table)) : Instant.EPOCH);
    }

    private Optional<TableState> compact(Upkeep upkeep, ViewHome home, TableState view, Progress progress) {
        UnaryOperator<String> compacted = name -> {
            Stored.Table table = Manifests.read(home.state(), name);
            FileChange change = upkeep.compact(table);
            return change.isEmpty() ? name : Manifests.write(table.after(change));
        };
        List<String> stages = progress.stages().stream().map(compacted).toList();
        String quarantine =
                Optional.ofNullable(progress.quarantine()).map(compacted).orElse(null);
        FileChange change = upkeep.compact(
                new Stored.Table(view.layout(), List.copyOf(view.files().values())));
        if (change.isEmpty() && stages.equals(progress.stages()) && Objects.equals(quarantine, progress.quarantine())) {
            return Optional.empty();
        }
        Commit commit = new Commit(view.root(), Optional.of(view), "OPTIMIZE").rearrange(change);
        return parts.tables()
                .commit(progress.withFiles(commit.version(), stages, quarantine).recordIn(commit));
    }

    /** A file older than the last commit and not named by it belongs to an attempt that can never commit. */
    private static void sweep(ViewHome home, TableState view) {
        Progress progress = Progress.of(view).orElseThrow();
        Set<Path> live = new HashSet<>();
        Stream.concat(progress.stages().stream(), Stream.ofNullable(progress.quarantine()))
                .forEach(name -> {
                    live.add(home.state().resolve(name));
                    for (DataFile file : Manifests.read(home.state(), name).files()) {
                        live.add(file.location(home.state()));
                        DeletionVectors.location(home.state(), file).ifPresent(live::add);
                    }
                });
        // Where no later commit comes, age alone must do.
        Instant before = Comparators.max(
                Disk.modified(DeltaLogFiles.commit(view.root(), view.version()))
                        .minus(progress.quarantine() == null ? STAGE_RETENTION : QUARANTINE_RETENTION),
                Instant.now().minus(LONGEST_ATTEMPT));
        Disk.children(home.state()).stream()
                .filter(file -> !live.contains(file) && Disk.modified(file).isBefore(before))
                .forEach(Disk::deleteQuietly);
    }

    /** It waits for a late reader. */
    private void vacuumDaily(TableState table, Path marker, List<TableVersion> stillRead) {
        Instant last = Disk.modified(marker);
        if (last.plus(DAY).isBefore(Instant.now())
                && stillRead.stream().noneMatch(version -> Vacuum.wouldLose(table, version))
                && startsDaily(marker)
                && !last.equals(Instant.EPOCH)) {
            Vacuum.run(table);
        }
    }
}
