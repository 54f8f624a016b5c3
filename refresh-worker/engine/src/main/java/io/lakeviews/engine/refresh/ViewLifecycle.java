package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.storage.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Drops and renames. Each can be repeated, and finishes what an interrupted attempt began. */
public final class ViewLifecycle {
    private final EngineParts parts;
    private final Landings landings;

    public ViewLifecycle(EngineParts parts, Landings landings) {
        this.parts = parts;
        this.landings = landings;
    }

    public void drop(RefreshCommand command) {
        ViewHome home = home(command, command.name());
        if (command.action() != RefreshCommand.Action.PURGE) {
            landings.checkDiscard(home.landing(), command.name());
        }
        home.fence(command.sequence());
        if (holds(home, command) || parts.lake().isUnfinished(home.table())) {
            Disk.delete(home.table());
        }
        Disk.delete(home.state());
        Disk.delete(home.landing());
    }

    /** Gives the command that then records the new name. */
    public RefreshCommand rename(RefreshCommand command) {
        TableName name = requireNonNull(command.definition()).name();
        ViewHome from = home(command, command.name());
        ViewHome to = home(command, name);
        if (holds(from, command)) {
            parts.lake().checkCanCreate(name);
            from.fence(command.sequence() - 1);
            Disk.createFolder(requireNonNull(to.table().getParent()));
            Disk.unchecked(() -> Files.move(from.table(), to.table(), StandardCopyOption.ATOMIC_MOVE));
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

    private ViewHome home(RefreshCommand command, TableName name) {
        return ViewHome.of(parts.lake().lake(), name, command.viewId());
    }

    private boolean holds(ViewHome home, RefreshCommand command) {
        return parts.tables()
                .latest(home.table())
                .flatMap(Progress::of)
                .filter(progress -> progress.definition().id().equals(command.viewId()))
                .isPresent();
    }
}
