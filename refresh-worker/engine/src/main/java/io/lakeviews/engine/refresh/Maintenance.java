package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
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
    private static final Duration VACUUM_INTERVAL = Duration.ofDays(1);
    /** Lets a query of the quarantine finish. */
    private static final Duration QUARANTINE_RETENTION = Duration.ofMinutes(10);

    /** Nobody else reads a stage. This only allows for coarse file times. */
    private static final Duration STAGE_RETENTION = Duration.ofSeconds(3);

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
        try (Runner runner = parts.runner(Map.of())) {
            Upkeep upkeep = upkeep(runner);
            parts.tables().latest(home.landing()).ifPresent(landing -> {
                upkeep.compactAndCheckpoint(landing);
                vacuumDaily(landing, home.hidden().resolve("landing-vacuumed"), stillRead);
            });
            Optional<TableState> view = parts.tables().latest(home.table());
            Optional<Progress> progress = view.flatMap(Progress::of);
            if (progress.isPresent()
                    && RefreshDecision.changedOutside(parts.tables(), view.orElseThrow(), progress.get())
                            .isEmpty()) {
                TableState compacted =
                        compact(upkeep, home, view.get(), progress.get()).orElse(view.get());
                if (upkeep.checkpointIfDue(compacted)
                        || progress.get().outcome().policy() == RefreshPolicy.FULL) {
                    sweep(home, compacted);
                }
                vacuumDaily(compacted, home.hidden().resolve("vacuumed"), stillRead);
            }
        }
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
                        upkeep(runner).compactAndCheckpoint(table);
                        vacuumDaily(table, lake.hidden(name, "metrics").resolve("vacuumed"), stillRead);
                    });
        }
    }

    private Upkeep upkeep(Runner runner) {
        return new Upkeep(parts.tables(), new TableEditor(runner, parts.scanner()));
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
        Instant before = Disk.modified(DeltaLogFiles.commit(view.root(), view.version()))
                .minus(progress.quarantine() == null ? STAGE_RETENTION : QUARANTINE_RETENTION);
        Disk.children(home.state()).stream()
                .filter(file -> !live.contains(file) && Disk.modified(file).isBefore(before))
                .forEach(Disk::deleteQuietly);
    }

    /** Delta's own VACUUM and log clean-up, which honour the table's retention properties. They wait for a late reader. */
    private void vacuumDaily(TableState table, Path marker, List<TableVersion> stillRead) {
        Instant last = Disk.modified(marker);
        boolean first = last.equals(Instant.EPOCH);
        if (last.plus(VACUUM_INTERVAL).isBefore(Instant.now())
                && stillRead.stream().noneMatch(version -> Upkeep.vacuumWouldLose(table, version))) {
            Disk.prepareFolder(requireNonNull(marker.getParent()));
            Disk.unchecked(() -> Files.write(marker, new byte[0]));
            if (!first) {
                Upkeep.vacuum(parts.sessions().root(), table);
            }
        }
    }
}
