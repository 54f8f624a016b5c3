package io.lakeviews.engine.refresh;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.HistoryUnavailableException;
import io.lakeviews.engine.delta.LogEntry;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.incremental.CapturedChange;
import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.incremental.FullRefreshNeeded;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.plan.ViewPlan;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Skip, incremental or full, with the sources at both moments. */
record RefreshDecision(Explained why, List<Pass.Source> sources) {
    /** No source has changed. */
    static final Explained TIME_PASSED =
            new Explained(Reason.READS_TIME, "The view's rows depend on the time, which has moved on.");

    static RefreshDecision full(Explained why, List<SourceTable> sources) {
        return new RefreshDecision(
                why,
                sources.stream()
                        .map(source -> Pass.Source.still(source.state()))
                        .toList());
    }

    static RefreshDecision of(
            DeltaTables tables,
            RefreshCommand command,
            ViewPlan plan,
            TableState view,
            Progress progress,
            List<SourceTable> sources) {
        try {
            checkStoredRowsHold(tables, command, plan, view, progress);
            List<Pass.Source> changes = Streams.zip(
                            sources.stream(),
                            progress.outcome().sources().stream(),
                            (source, recorded) -> capture(tables, source, recorded.at()))
                    .toList();
            String moved = IntStream.range(0, sources.size())
                    .filter(i -> changes.get(i).before().version()
                            != changes.get(i).after().version())
                    .mapToObj(i -> sources.get(i).name() + " went from version "
                            + changes.get(i).before().version() + " to "
                            + changes.get(i).after().version())
                    .collect(joining("; "));
            boolean changed =
                    changes.stream().anyMatch(source -> !source.change().isEmpty());
            if (plan.alwaysFull().isPresent()
                    && (changed
                            || (plan.clock().use() == ClockUse.TIME
                                    && command.cause() != RefreshCommand.Cause.CHANGE))) {
                return full(plan.alwaysFull().get(), sources);
            }
            if (plan.clock().followsTime() && !command.clock().isBefore(progress.clock())) {
                return full(TIME_PASSED, sources);
            }
            if (!changed) {
                return new RefreshDecision(
                        moved.isEmpty()
                                ? new Explained(Reason.UP_TO_DATE, "No source has a new commit.")
                                : new Explained(Reason.NO_DATA_CHANGE, moved + ", and no rows changed."),
                        changes);
            }
            long inserted = changes.stream()
                    .mapToLong(source -> source.change().rowsInserted())
                    .sum();
            long deleted = changes.stream()
                    .mapToLong(source -> source.change().rowsDeleted())
                    .sum();
            long total =
                    sources.stream().mapToLong(source -> source.state().rows()).sum();
            if (!"incremental".equals(command.properties().get(ViewProperties.REFRESH_POLICY))
                    && RefreshCost.favoursFull(plan.root(), inserted, deleted, total)) {
                throw new FullRefreshNeeded(
                        Reason.CHEAPER_IN_FULL,
                        moved + ", writing " + inserted + " rows and removing " + deleted + ". Reading all " + total
                                + " is cheaper.");
            }
            return new RefreshDecision(new Explained(Reason.SOURCE_CHANGED, moved + "."), changes);
        } catch (FullRefreshNeeded e) {
            return full(e.explained(), sources);
        } catch (HistoryUnavailableException | UncheckedIOException e) {
            return full(new Explained(Reason.HISTORY_UNAVAILABLE, String.valueOf(e.getMessage())), sources);
        }
    }

    RefreshPolicy policy() {
        return why.reason().policy();
    }

    /** The first commit since ours that changed the view's rows or columns. */
    static OptionalLong changedOutside(DeltaTables tables, TableState view, Progress progress) {
        if (!view.metadata().id().equals(progress.outcome().view().tableId()) || view.version() < progress.version()) {
            return OptionalLong.of(view.version());
        }
        return LongStream.rangeClosed(progress.version() + 1, view.version())
                .filter(version -> {
                    LogEntry entry = tables.entry(view.root(), version);
                    return entry.changesData()
                            || entry.metadata()
                                    .filter(metadata -> !metadata.schemaString()
                                            .equals(tables.at(view.root(), progress.version())
                                                    .metadata()
                                                    .schemaString()))
                                    .isPresent();
                })
                .findFirst();
    }

    private static void checkStoredRowsHold(
            DeltaTables tables, RefreshCommand command, ViewPlan plan, TableState view, Progress progress) {
        if (command.action() == RefreshCommand.Action.REBUILD) {
            throw new FullRefreshNeeded(Reason.FULL_REQUESTED, "A full refresh was requested.");
        }
        changedOutside(tables, view, progress).ifPresent(version -> {
            throw new FullRefreshNeeded(
                    Reason.VIEW_CHANGED_OUTSIDE, "Another engine changed the view, in its version " + version + ".");
        });
        if (plan.clock().readsDate()
                && !plan.clock().date(command.clock()).equals(plan.clock().date(progress.clock()))) {
            throw new FullRefreshNeeded(
                    Reason.DATE_CHANGED,
                    "The view reads the date, which is now " + plan.clock().date(command.clock()) + ".");
        }
        plan.fingerprint()
                .differenceFrom(progress.fingerprint(), plan.correlatedStages())
                .ifPresent(difference -> {
                    throw new FullRefreshNeeded(difference.reason(), difference.message());
                });
    }

    private static Pass.Source capture(DeltaTables tables, SourceTable source, TableVersion recorded) {
        TableState now = source.state();
        if (!tables.descendsFrom(now, recorded)) {
            throw new FullRefreshNeeded(
                    Reason.SOURCE_REPLACED,
                    source.name() + " was recreated, or restored from a backup, since the last refresh.");
        }
        TableState before = tables.at(now.root(), recorded.version());
        return new Pass.Source(before, now, CapturedChange.between(tables, before, now.version()));
    }
}
