package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.engine.StoredView;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.HistoryUnavailableException;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Drops and renames. Each can be repeated, and finishes what an interrupted attempt began. */
public final class ViewLifecycle {
    private final EngineParts parts;
    private final Landings landings;

    public ViewLifecycle(EngineParts parts, Landings landings) {
        this.parts = parts;
        this.landings = landings;
    }

    /** Present if the command is late: a later one has already found the view under this name. */
    public Optional<RefreshOutcome> superseded(RefreshCommand command) {
        try {
            return recorded(home(command, command.name()), command)
                    .filter(progress -> progress.sequence() > command.sequence())
                    .map(progress ->
                            progress.outcome().unchanged(Reason.SUPERSEDED, "A later command has used the view."));
        } catch (HistoryUnavailableException halfDeleted) {
            return Optional.empty();
        }
    }

    public void drop(RefreshCommand command) {
        ViewHome home = home(command, command.name());
        // By the time that a drop is repeated, an unfinished build may be that of another view.
        boolean repeated = home.isFenced(command.sequence());
        if (command.action() != RefreshCommand.Action.PURGE) {
            landings.checkDiscard(home.landing(), command.name());
        }
        home.fence(command.sequence());
        Path marker = home.underWay("drop");
        if (holds(home, command, marker) || (!repeated && DeltaLogFiles.isUnfinished(home.table()))) {
            marked(marker, () -> Disk.delete(home.table()));
        }
        Disk.delete(home.state());
        Disk.delete(home.landing());
    }

    /** Gives the command that then records the new name. */
    public RefreshCommand rename(RefreshCommand command) {
        TableName name = requireNonNull(command.definition()).name();
        ViewHome from = home(command, command.name());
        ViewHome to = home(command, name);
        Path marker = from.underWay(command.name() + " to " + name);
        if (holds(from, command, marker)) {
            if (!Disk.isFile(marker) || !holds(to, command, marker)) {
                parts.lake().checkCanCreate(name);
            }
            from.fence(command.sequence() - 1);
            marked(marker, () -> Disk.moveTable(from.table(), to.table()));
        }
        return new RefreshCommand(
                command.commandId(),
                command.viewId(),
                command.sequence(),
                RefreshCommand.Action.RENAME,
                command.cause(),
                name,
                command.definition(),
                command.properties(),
                command.pins(),
                null,
                null,
                command.clock());
    }

    /** Records a new name without reading the sources, which may be broken. */
    public RefreshOutcome recordName(RefreshCommand command) {
        Path table = home(command, command.name()).table();
        while (true) {
            TableState view = parts.tables()
                    .latest(table)
                    .orElseThrow(() -> new LakeviewsException(
                            CommonError.VIEW_NOT_FOUND,
                            "The table of " + command.name() + " is missing. Refresh the view, then rename it."));
            Progress old = Progress.of(view).orElseThrow();
            // Moving the record past an outside change would hide that change from the next refresh.
            if (old.sequence() >= command.sequence()
                    || RefreshDecision.changedOutside(parts.tables(), view, old).isPresent()) {
                return old.outcome().unchanged(Reason.UP_TO_DATE, "The view was renamed.");
            }
            Commit commit = new Commit(table, Optional.of(view), "RENAME");
            parts.tables()
                    .commit(new Progress(
                                    old.format(),
                                    commit.version(),
                                    command.sequence(),
                                    command.commandId(),
                                    requireNonNull(command.definition()),
                                    old.properties(),
                                    old.fingerprint(),
                                    old.clock(),
                                    old.stages(),
                                    old.quarantine(),
                                    old.outcome())
                            .recordIn(commit));
        }
    }

    /** A table that cannot be read is no view of ours: we write none with a feature that we lack. */
    public List<StoredView> stored(String workspace) {
        List<StoredView> views = new ArrayList<>();
        for (TableName name : parts.lake().lake().tables(workspace)) {
            try {
                parts.tables()
                        .latest(parts.lake().location(name))
                        .flatMap(Progress::of)
                        .ifPresent(progress -> views.add(new StoredView(
                                progress.definition().withName(name),
                                progress.properties(),
                                progress.clock(),
                                progress.outcome())));
            } catch (HistoryUnavailableException | LakeviewsException e) {
                if (e instanceof LakeviewsException known && known.failure().is(ViewError.UNKNOWN_FORMAT)) {
                    throw e;
                }
            }
        }
        return views;
    }

    private ViewHome home(RefreshCommand command, TableName name) {
        return ViewHome.of(parts.lake().lake(), name, command.viewId());
    }

    private Optional<Progress> recorded(ViewHome home, RefreshCommand command) {
        return parts.tables()
                .latest(home.table())
                .flatMap(Progress::of)
                .filter(progress -> progress.definition().id().equals(command.viewId()));
    }

    private static void marked(Path marker, Runnable work) {
        ExclusiveLogStore.putIfAbsent(marker, new byte[0]);
        work.run();
        Disk.deleteQuietly(marker);
    }

    /** A log that cannot be read is the view's own if the marker says that its deletion or move was interrupted. */
    private boolean holds(ViewHome home, RefreshCommand command, Path marker) {
        try {
            return recorded(home, command).isPresent();
        } catch (HistoryUnavailableException e) {
            if (!Disk.isFile(marker)) {
                throw e;
            }
            return true;
        }
    }
}
