package io.lakeviews.engine.refresh;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.contracts.engine.TidyRequest;
import io.lakeviews.contracts.errors.Traces;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.lake.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One round over the lake, for what the maintenance after a refresh never reaches. */
public final class Tidying {
    private static final Logger LOG = LoggerFactory.getLogger(Tidying.class);

    /** Runs a step on the maintenance thread, with the refreshes of the view or folder of this id kept out. */
    public interface Turns {
        boolean take(String id, BooleanSupplier step);
    }

    private final EngineParts parts;
    private final Landings landings;
    private final Maintenance maintenance;
    private final Turns turns;

    public Tidying(EngineParts parts, Landings landings, Maintenance maintenance, Turns turns) {
        this.parts = parts;
        this.landings = landings;
        this.maintenance = maintenance;
        this.turns = turns;
    }

    public void run(TidyRequest request) {
        Lake lake = parts.lake().lake();
        Set<String> read = request.sources().stream().map(Lake::folderId).collect(toSet());
        List<Path> copies = Stream.concat(
                        Stream.of(NameContext.DEFAULT.workspace()),
                        request.views().keySet().stream().map(TableName::workspace))
                .distinct()
                .flatMap(workspace -> lake.folderCopies(workspace).stream())
                .distinct()
                .toList();
        for (Path copy : copies) {
            String id = copy.getFileName().toString();
            // A folder has no table of its own beside its copy.
            ViewHome home = new ViewHome(copy, copy);
            guarded(id, () -> {
                if (!turns.take(id, () -> landings.discardIfUnused(home.landing(), read.contains(id)))) {
                    tidy(id, home, request);
                }
            });
        }
        request.views().forEach((name, id) -> guarded(name, () -> tidy(id, ViewHome.of(lake, name, id), request)));
    }

    private void tidy(String id, ViewHome home, TidyRequest request) {
        boolean more = Maintenance.startsDaily(home.hidden().resolve("tidied"));
        while (more) {
            more = turns.take(id, () -> maintenance.purge(home, request.stillRead()));
        }
    }

    private static void guarded(Object what, Runnable work) {
        try {
            work.run();
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            LOG.warn("Tidying {} failed, and is tried again within a day: {}", what, Traces.withoutMessages(e));
        }
    }
}
