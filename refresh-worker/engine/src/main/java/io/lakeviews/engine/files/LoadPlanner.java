package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Relocation;
import java.nio.file.Files;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which of a folder's files are to be loaded, and with what columns. It writes nothing. Thread-safe. */
final class LoadPlanner {
    private record Surveyed(SourceFile file, Map<String, String> parsing, ZoneId zone) {}

    private final Lake lake;
    private final Sessions sessions;
    private final Duration quiet;
    /** CREATE looks at the files and then loads them; one survey serves both. */
    private final Cache<Surveyed, FileSurvey> surveys = Caffeine.newBuilder()
            .maximumSize(200_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    LoadPlanner(Lake lake, Sessions sessions) {
        this.lake = lake;
        this.sessions = sessions;
        this.quiet = Duration.parse(EngineSetting.QUIET_PERIOD.in(sessions.operatorSettings()));
    }

    /** Advances the ledger to the table. */
    LoadPlan plan(
            Folder folder,
            Optional<TableState> table,
            Ledger ledger,
            boolean rebuild,
            @Nullable List<String> changedFiles) {
        FileOptions options = folder.options();
        Optional<LandingState> state = table.map(LandingState::of);
        ledger.advanceTo(state.map(LandingState::ledger).orElse(List.of()));
        FileOptions.Mode mode = folder.mode();
        // The whole lake may have been copied or moved.
        boolean samePlace = state.map(old -> Places.of(old.location()))
                .filter(old -> old.equals(folder.location())
                        || Relocation.here(lake, old).equals(folder.location()))
                .isPresent();
        boolean keepsRows = mode == FileOptions.Mode.APPEND_ONLY && samePlace;
        if (!keepsRows) {
            state.ifPresent(old -> refuseToLose(old.irreplaceable(ledger), folder.name()));
        }
        boolean sameOptions = samePlace && state.orElseThrow().parsing().equals(options.parsing());
        boolean reread = rebuild || !sameOptions;
        FolderScan scan =
                FolderScan.of(folder, ledger, reread || mode == FileOptions.Mode.FULL ? null : changedFiles, quiet);
        if (!Files.exists(folder.location())
                || (!reread
                        && !keepsRows
                        && scan.files().isEmpty()
                        && !scan.gone().isEmpty()
                        && scan.gone().size() == ledger.present().size())) {
            throw new LakeviewsException(
                    ViewError.FOLDER_UNAVAILABLE,
                    options.path()
                            + (Files.exists(folder.location())
                                    ? " has become empty, so the view is left as it was. REFRESH ... FULL accepts an empty folder."
                                    : " is missing, so nothing was changed. Check the path, and that its volume is mounted. REFRESH ... FULL accepts a folder that exists and is empty."));
        }
        List<SourceFile> touched = scan.files().stream()
                .filter(file -> Optional.ofNullable(ledger.present().get(file.path()))
                        .filter(entry ->
                                entry.size() == file.size() && entry.modified().equals(file.modified()))
                        .isEmpty())
                .toList();
        FolderChange change = new FolderChange(
                ledger, survey(reread ? scan.files() : touched, folder), scan.gone(), keepsRows, reread);
        if (!reread && mode == FileOptions.Mode.FULL && change.changesRows()) {
            reread = true;
            change = new FolderChange(ledger, survey(scan.files(), folder), scan.gone(), false, true);
        }
        boolean rowsStay = !reread || change.removed.size() < ledger.all().size();
        boolean keepsSchema = state.isPresent()
                && (rowsStay || (sameOptions && (options.hasFixedSchema() || change.toLoad.isEmpty())));
        LandingSchema known = keepsSchema
                ? LandingSchema.of(
                        state.orElseThrow().columns(),
                        table.orElseThrow().metadata().schema())
                : LandingSchema.EMPTY;
        return new LoadPlan(table, scan, change, known.with(change.toLoad, options), reread);
    }

    static void refuseToLose(List<Ledger.Entry> lost, TableName view) {
        if (!lost.isEmpty()) {
            throw new LakeviewsException(
                    ViewError.ROWS_WOULD_BE_LOST,
                    view + " holds the only copy of the rows of " + lost.size() + " vanished files, such as "
                            + lost.get(0).path()
                            + ". Copy them to a table, then use DROP MATERIALIZED LAKE VIEW ... PURGE.");
        }
    }

    private List<FileSurvey> survey(List<SourceFile> files, Folder folder) {
        FileOptions options = folder.options();
        ZoneId zone = folder.zone();
        Map<String, String> parsing = options.parsing();
        List<Surveyed> keys =
                files.stream().map(file -> new Surveyed(file, parsing, zone)).toList();
        Map<Surveyed, FileSurvey> known = surveys.getAll(
                keys,
                missing -> Maps.uniqueIndex(
                        new FileWork(sessions.root())
                                .<SourceFile, FileSurvey>run(
                                        missing.stream().map(Surveyed::file).toList(),
                                        file -> file,
                                        some -> some.stream()
                                                .map(file -> FileSurvey.of(file, options, zone))
                                                .toList()),
                        survey -> new Surveyed(survey.file(), parsing, zone)));
        return keys.stream().map(key -> requireNonNull(known.get(key))).toList();
    }
}
