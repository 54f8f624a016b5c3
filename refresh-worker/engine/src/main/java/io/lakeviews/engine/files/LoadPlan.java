package io.lakeviews.engine.files;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.delta.TableState;
import java.util.List;
import java.util.Optional;

/** A load, decided and not yet written. */
record LoadPlan(
        Optional<TableState> table, FolderScan scan, FolderChange change, LandingSchema schema, boolean reread) {
    private static final int MAX_NAMED = 5;

    String message(Folder folder) {
        List<String> foreign = scan.foreign();
        List<String> codes = reread && folder.options().infersTypes() ? schema.keptAsText() : List.of();
        return (change.changesRows()
                        ? "Files loaded: " + change.toLoad.size() + "; removed or replaced: " + change.removed.size()
                                + "."
                        : "No file has new rows.")
                + (foreign.isEmpty()
                        ? ""
                        : " Not " + folder.options().format() + ", so left out: "
                                + foreign.stream().limit(MAX_NAMED).collect(joining(", "))
                                + (foreign.size() > MAX_NAMED
                                        ? " and " + (foreign.size() - MAX_NAMED) + " more."
                                        : "."))
                + (codes.isEmpty()
                        ? ""
                        : " Kept as text, as written, since some values are ambiguous or would change: "
                                + String.join(", ", codes)
                                + ". The options schema, dateFormat and nullValue give them types.");
    }
}
