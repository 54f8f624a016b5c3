package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.Traces;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.incremental.FullRefreshNeeded;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.spark.Cancellation;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.write.Leftovers;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out a refresh command: decides, writes, and makes the one commit. */
public final class ViewRefresher {
    private static final Logger LOG = LoggerFactory.getLogger(ViewRefresher.class);
    private static final int MAX_RACES = 8;

    private final EngineParts parts;
    private final ViewSources sources;

    public ViewRefresher(EngineParts parts, ViewSources sources) {
        this.parts = parts;
        this.sources = sources;
    }

    /** Files on storage, under the mark of their runner. */
    private record Written(String mark, RefreshDecision decision, RefreshWriter.Written files) {}

    public RefreshOutcome refresh(RefreshCommand command) {
        ViewDefinition definition = requireNonNull(command.definition());
        ViewHome home = ViewHome.of(parts.lake().lake(), command.name(), command.viewId());
        for (int race = 0; race < MAX_RACES; race++) {
            Optional<TableState> view = command.action() == RefreshCommand.Action.ADOPT
                    ? parts.lake().adoptable(command.name())
                    : parts.lake().viewAt(command.name());
            Optional<Progress> progress = view.flatMap(Progress::of)
                    .filter(recorded -> recorded.definition().id().equals(command.viewId()));
            if (progress.isPresent() && progress.get().sequence() >= command.sequence()) {
                return progress.get().commandId().equals(command.commandId())
                        ? progress.get().outcome()
                        : progress.get()
                                .outcome()
                                .unchanged(Reason.SUPERSEDED, "A later command has already refreshed the view.");
            }
            if (progress.isEmpty() && home.isFenced(command.sequence())) {
                throw gone(command);
            }
            ViewSources.Resolved resolved = sources.resolve(
                    command,
                    definition,
                    home,
                    progress.map(recorded -> recorded.outcome().sources()).orElse(List.of()));
            ViewPlan plan =
                    parts.compiler().compile(definition, command.properties(), resolved.tables(), command.clock());
            Attempt attempt =
                    new Attempt(command, home, view, progress, resolved, plan, metadata(command, view, progress, plan));
            Optional<RefreshOutcome> outcome =
                    parts.sessions().forView(command.properties()).withActive(() -> run(attempt));
            if (outcome.isPresent()) {
                return outcome.get();
            }
        }
        throw new LakeviewsException(
                CommonError.UNAVAILABLE,
                "Other writers kept committing to " + command.name()
                        + ". Stop them: only Lakeviews should write a view.");
    }

    /** Empty if another commit came first. */
    private Optional<RefreshOutcome> run(Attempt attempt) {
        List<SourceTable> tables = attempt.sources().tables();
        RefreshDecision decision = attempt.progress().isEmpty()
                ? RefreshDecision.full(
                        new Explained(Reason.FIRST_BUILD, "The view was built for the first time."), tables)
                : RefreshDecision.of(
                        parts.tables(),
                        attempt.command(),
                        attempt.plan(),
                        attempt.view().orElseThrow(),
                        attempt.progress().get(),
                        tables);
        if (decision.policy() == RefreshPolicy.INCREMENTAL
                && attempt.sources().load().filter(Landings.Load::reread).isPresent()) {
            decision =
                    RefreshDecision.full(new Explained(Reason.SOURCE_REPLACED, "All files were read again."), tables);
        }
        if (decision.policy() != RefreshPolicy.FULL
                && !attempt.table().canKeep(attempt.view().orElseThrow())) {
            decision = RefreshDecision.full(
                    new Explained(
                            Reason.DEFINITION_CHANGED, "Deletion vectors were turned off, and some files had them."),
                    tables);
        }
        if (decision.why().reason() == Reason.UP_TO_DATE && isRecorded(attempt)) {
            return Optional.of(attempt.progress()
                    .orElseThrow()
                    .outcome()
                    .unchanged(Reason.UP_TO_DATE, message(attempt, decision)));
        }
        if (attempt.view().isEmpty()) {
            Disk.createFolder(DeltaLogFiles.log(attempt.home().table()));
        }
        if (!attempt.plan().stages().isEmpty() || attempt.plan().checks().dropsRows()) {
            Disk.prepareFolder(attempt.home().state());
        }
        Written written;
        try {
            written = write(attempt, decision);
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            if (decision.policy() == RefreshPolicy.FULL) {
                throw e;
            }
            written = write(attempt, RefreshDecision.full(fallback(attempt, e), tables));
        }
        Cancellation.check();
        Commit commit = new Commit(attempt.home().table(), attempt.view(), "WRITE");
        RefreshOutcome outcome = record(attempt, written.decision(), written.files(), commit);
        if (parts.tables().commit(commit).isEmpty()) {
            Leftovers.discard(
                    written.mark(), attempt.home().table(), attempt.home().state());
            return Optional.empty();
        }
        // A drop sets its fence and then looks for the table, so one of the two sees the other.
        if (attempt.view().isEmpty()
                && attempt.home().isFenced(attempt.command().sequence())) {
            if (parts.tables()
                    .latest(attempt.home().table())
                    .map(TableState::at)
                    .equals(Optional.of(outcome.view()))) {
                Disk.delete(attempt.home().table());
            }
            throw gone(attempt.command());
        }
        return Optional.of(outcome);
    }

    private static LakeviewsException gone(RefreshCommand command) {
        return new LakeviewsException(
                CommonError.VIEW_NOT_FOUND,
                command.name() + " was dropped or renamed after this refresh was asked for.");
    }

    private Written write(Attempt attempt, RefreshDecision decision) {
        Runner runner = parts.runner(attempt.command().properties());
        try (runner) {
            return new Written(
                    runner.attempt(), decision, new RefreshWriter(attempt, decision, runner, parts.scanner()).write());
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            Leftovers.discard(
                    runner.attempt(), attempt.home().table(), attempt.home().state());
            throw e;
        }
    }

    /** Fills in the commit. */
    private static RefreshOutcome record(
            Attempt attempt, RefreshDecision decision, RefreshWriter.Written files, Commit commit) {
        RefreshCommand command = attempt.command();
        ViewPlan plan = attempt.plan();
        Instant clock = decision.policy() == RefreshPolicy.NONE
                ? attempt.progress().orElseThrow().clock()
                : command.clock();
        RefreshOutcome outcome = new RefreshOutcome(
                decision.policy(),
                decision.why().reason(),
                message(attempt, decision),
                commit.result(attempt.table().metadata().id()),
                attempt.sources().versions(),
                files.counts(),
                files.rows(),
                plan.clock().use(),
                plan.clock().expiry(clock).orElse(null));
        new Progress(
                        Progress.FORMAT,
                        commit.version(),
                        command.sequence(),
                        command.commandId(),
                        requireNonNull(command.definition()),
                        command.properties(),
                        plan.fingerprint(),
                        clock,
                        files.stages(),
                        files.quarantine(),
                        outcome)
                .recordIn(commit.describe(
                                attempt.table().metadata(), attempt.table().protocol())
                        .change(files.view()));
        return outcome;
    }

    /** Why to try a full refresh after a failed incremental one. Throws if that would end the same way. */
    private static Explained fallback(Attempt attempt, Exception failure) {
        if (failure instanceof FullRefreshNeeded needed) {
            return needed.explained();
        }
        LakeviewsException cause = SparkErrors.translate(failure);
        if (Stream.of(ViewError.CONSTRAINT_VIOLATED, ViewError.DUPLICATE_KEY, CommonError.CANCELLED)
                .anyMatch(cause.failure()::is)) {
            Throwables.throwIfUnchecked(failure);
            throw new IllegalStateException(failure);
        }
        if (Throwables.getCausalChain(failure).stream()
                .anyMatch(link -> link instanceof FileNotFoundException || link instanceof NoSuchFileException)) {
            return new Explained(
                    Reason.HISTORY_UNAVAILABLE, "A file that the change needs has been deleted, as by VACUUM.");
        }
        if (cause.failure().category() == ErrorCategory.INTERNAL) {
            LOG.warn(
                    "The incremental refresh of {} failed: {}",
                    attempt.command().name(),
                    Traces.withoutMessages(failure));
        }
        return new Explained(
                Reason.INCREMENTAL_FAILED,
                "Evaluating the change failed with " + cause.failure().code() + ".");
    }

    private TableMetadata metadata(
            RefreshCommand command, Optional<TableState> view, Optional<Progress> progress, ViewPlan plan) {
        ViewDefinition definition = requireNonNull(command.definition());
        boolean sameDefinition = progress.filter(
                        recorded -> recorded.definition().equals(definition)
                                && recorded.properties().equals(command.properties()))
                .isPresent();
        Optional<TableMetadata> unchanged = view.filter(state -> sameDefinition
                        && progress.orElseThrow().fingerprint().equals(plan.fingerprint())
                        && state.version() == progress.get().version())
                .flatMap(TableMetadata::ifFitting);
        if (unchanged.isPresent()) {
            return unchanged.get();
        }
        TableMetadata table = TableMetadata.of(
                parts.sessions().root(),
                view,
                plan.schema(),
                plan.partitionColumns(),
                definition.comment(),
                command.properties());
        List<String> features = view.map(table::needingConsent).orElse(List.of());
        if (sameDefinition && command.cause() != RefreshCommand.Cause.DEFINITION && !features.isEmpty()) {
            throw new LakeviewsException(
                    ViewError.UNSUPPORTED_TABLE_FEATURE,
                    "A source column now needs the Delta feature " + String.join(", ", features) + ", which readers of "
                            + command.name() + " may lack. Run its CREATE OR REPLACE again to accept that.");
        }
        return table;
    }

    private static boolean isRecorded(Attempt attempt) {
        Progress progress = attempt.progress().orElseThrow();
        return progress.definition().equals(attempt.command().definition())
                && progress.properties().equals(attempt.command().properties())
                && progress.outcome().sources().equals(attempt.sources().versions())
                && Optional.ofNullable(progress.outcome().expires())
                        .equals(attempt.plan().clock().expiry(progress.clock()))
                && TableMetadata.of(attempt.view().orElseThrow()).equals(attempt.table());
    }

    private static String message(Attempt attempt, RefreshDecision decision) {
        return attempt.sources()
                .load()
                .map(load -> (decision.policy() == RefreshPolicy.FULL
                                ? decision.why().message() + " "
                                : "")
                        + load.message())
                .orElse(decision.why().message());
    }
}
