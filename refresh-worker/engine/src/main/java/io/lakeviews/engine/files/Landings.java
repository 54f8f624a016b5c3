package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.write.Leftovers;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Keeps each folder's rows in a hidden Delta table, whose commits also say which files they came from. Thread-safe. */
public final class Landings {
    private static final int MAX_ATTEMPTS = 5;

    /** A query that began this long ago may still be reading a plain folder's copy. */
    private static final Duration IN_USE = Duration.ofHours(1);

    /** A view's folder may be missing only because its volume is. */
    private static final Duration KEPT_FOR_READERS = Duration.ofDays(7);

    /** {@code reread} says that every file was loaded again. */
    public record Load(SourceTable table, int filesProcessed, boolean reread, String message) {
        public RefreshOutcome outcome() {
            Reason reason =
                    reread ? Reason.SOURCE_REPLACED : filesProcessed > 0 ? Reason.SOURCE_CHANGED : Reason.UP_TO_DATE;
            return new RefreshOutcome(
                    reason.policy(),
                    reason,
                    message,
                    table.state().at(),
                    List.of(),
                    new RefreshCounts(0, 0, null, 0, 0, 0, filesProcessed, List.of()),
                    table.state().rows(),
                    ClockUse.NONE,
                    null);
        }
    }

    private final Sessions sessions;
    private final DeltaTables tables;
    private final Scanner scanner;
    private final LoadPlanner planner;
    /** Each is also the lock on its landing table in this process. */
    private final LoadingCache<Path, Ledger> ledgers =
            Caffeine.newBuilder().softValues().build(Ledger::new);

    private final Cache<Path, Boolean> inUse =
            Caffeine.newBuilder().expireAfterWrite(IN_USE).build();

    public Landings(Lake lake, Sessions sessions, DeltaTables tables, Scanner scanner) {
        this.sessions = sessions;
        this.tables = tables;
        this.scanner = scanner;
        this.planner = new LoadPlanner(lake, sessions);
    }

    /** The table as a load would leave it, but with no rows. */
    public SourceTable describe(Folder folder) {
        Ledger ledger = ledgers.get(folder.landing());
        synchronized (ledger) {
            return visible(
                    folder,
                    TableState.empty(
                            folder.landing(),
                            plan(folder, ledger, false, null).schema().stored(folder.options())));
        }
    }

    public SourceTable loaded(Folder folder) {
        return tables.latest(folder.landing())
                .map(table -> visible(folder, table))
                .orElseGet(() -> load(folder, false, null).table());
    }

    /** {@code rebuild} reads every file again, and accepts a folder that has become empty. */
    public Load load(Folder folder, boolean rebuild, @Nullable List<String> changedFiles) {
        Ledger ledger = ledgers.get(folder.landing());
        synchronized (ledger) {
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                LoadPlan plan = plan(folder, ledger, rebuild, changedFiles);
                Optional<TableState> table = commit(folder, ledger, plan);
                if (table.isPresent()) {
                    return new Load(
                            visible(folder, table.get()),
                            plan.change().toLoad.size(),
                            plan.reread(),
                            plan.message(folder));
                }
            }
        }
        throw new LakeviewsException(
                CommonError.UNAVAILABLE,
                "The files in " + folder.options().path()
                        + " kept changing while they were read. Write each under a temporary name, then rename it.");
    }

    /** The rows of {@code <view>$files}. */
    public LogicalPlan files(Path landing) {
        StructType schema = StructType.fromDDL("path STRING, size BIGINT, modified TIMESTAMP, in_folder BOOLEAN");
        return Plans.local(
                Plans.columns(schema),
                withLedger(
                                landing,
                                (table, ledger) -> ledger.all().stream()
                                        .<InternalRow>map(entry -> new GenericInternalRow(new Object[] {
                                            UTF8String.fromString(entry.path()),
                                            entry.size(),
                                            DateTimeUtils.instantToMicros(entry.modified()),
                                            entry.present()
                                        }))
                                        .toList())
                        .orElse(List.of()));
    }

    /** Removes the rows of a file that has left the folder. */
    public void forget(Path landing, String file) {
        boolean done = withLedger(landing, (table, ledger) -> {
                    LandingState state = LandingState.of(table);
                    Set<Long> ids = state.vanished(ledger)
                            .filter(entry -> file.equals(entry.path())
                                    || file.equals(state.parsing()
                                                    .getOrDefault("path", "")
                                                    .replaceFirst("/?$", "/")
                                            + entry.path()))
                            .map(Ledger.Entry::id)
                            .collect(toSet());
                    try (Runner runner = new Runner(sessions, Map.of())) {
                        return !ids.isEmpty()
                                && tables.commit(new Commit(landing, Optional.of(table), "DELETE")
                                                        .change(writer(runner, ZoneOffset.UTC)
                                                                .keep(table, table.layout(), ids))
                                                        .domain(
                                                                LandingState.DOMAIN,
                                                                Json.write(new LandingState(
                                                                        state.format(),
                                                                        state.location(),
                                                                        state.parsing(),
                                                                        state.mode(),
                                                                        state.columns(),
                                                                        state.nextLoad(),
                                                                        ledger.write(List.of(), ids)))))
                                                .orElseThrow(() -> new LakeviewsException(
                                                        SqlError.CONCURRENT_WRITE,
                                                        "A load came in between. Try again."))
                                                .version()
                                        > 0;
                    }
                })
                .orElse(false);
        if (!done) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    "The view holds no rows of a vanished file " + file
                            + ". A file that is still in the folder would be loaded again: delete it first.");
        }
    }

    /** Deletes the copy of a plain folder that is gone, or that nothing reads. The next read would make it again. */
    public boolean discardIfUnused(Path landing, boolean hasReaders) {
        Ledger ledger = ledgers.get(landing);
        synchronized (ledger) {
            boolean unused = tables.latest(landing)
                    .filter(table -> {
                        Path folder = Places.of(LandingState.of(table).location());
                        boolean gone = !Files.isDirectory(folder) || Files.exists(DeltaLogFiles.log(folder));
                        Duration age = Duration.between(
                                Disk.modified(DeltaLogFiles.commit(landing, table.version())), Instant.now());
                        return hasReaders
                                ? gone && age.compareTo(KEPT_FOR_READERS) > 0
                                : gone || (age.compareTo(IN_USE) > 0 && inUse.getIfPresent(landing) == null);
                    })
                    .isPresent();
            if (unused) {
                Disk.delete(requireNonNull(landing.getParent()));
                ledgers.invalidate(landing);
            }
            return unused;
        }
    }

    /** Refuses if the table holds rows that exist nowhere else. */
    public void checkDiscard(Path landing, TableName view) {
        withLedger(landing, (table, ledger) -> LandingState.of(table).irreplaceable(ledger))
                .ifPresent(lost -> LoadPlanner.refuseToLose(lost, view));
    }

    private <T> Optional<T> withLedger(Path landing, BiFunction<TableState, Ledger, T> work) {
        Ledger ledger = ledgers.get(landing);
        synchronized (ledger) {
            return tables.latest(landing)
                    .map(table -> work.apply(
                            table, ledger.advanceTo(LandingState.of(table).ledger())));
        }
    }

    private LoadPlan plan(Folder folder, Ledger ledger, boolean rebuild, @Nullable List<String> changedFiles) {
        return planner.plan(folder, tables.latest(folder.landing()), ledger, rebuild, changedFiles);
    }

    /** Empty if a file changed under the load, or another process committed first. */
    private Optional<TableState> commit(Folder folder, Ledger ledger, LoadPlan plan) {
        FolderChange change = plan.change();
        Optional<LandingState> old = plan.table().map(LandingState::of);
        if (!plan.reread()
                && !change.changesRows()
                && change.updated.isEmpty()
                && old.orElseThrow().mode() == folder.mode()
                && old.get().location().equals(folder.location().toString())) {
            return plan.table();
        }
        TableMetadata metadata = metadata(plan.table(), plan.schema(), folder);
        Layout layout = Layout.of(folder.landing(), metadata.metadata());
        long first = old.map(LandingState::nextLoad).orElse(0L);
        Map<FileSurvey, Long> loads = new LinkedHashMap<>();
        change.toLoad.forEach(survey -> loads.put(survey, first + loads.size()));
        BooleanSupplier unchanged =
                () -> change.toLoad.stream().allMatch(survey -> survey.file().isUnchanged());
        FileChange files;
        Disk.prepareFolder(folder.landing());
        Runner runner = new Runner(sessions, Map.of());
        try (runner) {
            LandingWriter writer = writer(runner, folder.zone());
            files = FileChange.replacing(List.of(), writer.load(loads, folder.options(), plan.schema(), layout))
                    .plus(plan.table()
                            .map(table -> change.removed.size() == ledger.all().size()
                                    ? FileChange.replacing(table.files().values(), List.of())
                                    : writer.keep(table, layout, change.removed))
                            .orElse(FileChange.NONE));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            Leftovers.discard(runner.attempt(), folder.landing());
            if (unchanged.getAsBoolean()) {
                throw e;
            }
            return Optional.empty();
        }
        if (!unchanged.getAsBoolean()) {
            Leftovers.discard(runner.attempt(), folder.landing());
            return Optional.empty();
        }
        List<Ledger.Entry> entries = new ArrayList<>(change.updated.values());
        loads.forEach((survey, id) -> entries.add(new Ledger.Entry(
                id, survey.file().path(), survey.file().size(), survey.file().modified(), survey.digest(), true)));
        LandingState state = new LandingState(
                LandingState.FORMAT,
                folder.location().toString(),
                folder.options().parsing(),
                folder.mode(),
                plan.schema().profiles(),
                first + loads.size(),
                ledger.write(entries, change.removed));
        return tables.commit(new Commit(folder.landing(), plan.table(), "WRITE")
                .describe(metadata.metadata(), metadata.protocol())
                .change(files)
                .domain(LandingState.DOMAIN, Json.write(state)));
    }

    private LandingWriter writer(Runner runner, ZoneId zone) {
        return new LandingWriter(runner, scanner, new FileWork(sessions.root()), zone);
    }

    private TableMetadata metadata(Optional<TableState> table, LandingSchema schema, Folder folder) {
        StructType stored = schema.stored(folder.options());
        return table.filter(old -> old.metadata().schema().equals(stored))
                .map(TableMetadata::of)
                .orElseGet(() -> TableMetadata.of(sessions.root(), table, stored, List.of(), null, Map.of()));
    }

    private SourceTable visible(Folder folder, TableState table) {
        inUse.put(folder.landing(), true);
        return SourceTable.without(
                folder.name(),
                table,
                folder.ofView()
                        ? List.of(LandingSchema.LOAD)
                        : List.of(LandingSchema.FILE, LandingSchema.LOADED_AT, LandingSchema.LOAD));
    }
}
