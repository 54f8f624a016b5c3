package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.FolderListing;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Relocation;
import io.lakeviews.lake.Shortcut;
import io.lakeviews.lake.SourceProbe;
import io.lakeviews.support.kafka.Events;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Keeps the detectors' list of places equal to what the views read, and looks at those places itself. Not thread-safe. */
final class Watches {
    private static final int MAX_INSPECTED_COMMITS = 10;

    private final Lake lake;
    private final Scheduler scheduler;
    private final Events events;
    private final Map<String, Path> places = new HashMap<>();
    /** Each view's own table as it was after its last refresh. */
    private final Map<String, SourceHead> ownHeads = new HashMap<>();

    Watches(Lake lake, Scheduler scheduler, Events events) {
        this.lake = lake;
        this.scheduler = scheduler;
        this.events = events;
    }

    /** After a definition changed. */
    void update() {
        Map<String, Supplier<Path>> wanted = new HashMap<>();
        for (ViewSpec view : scheduler.views()) {
            view.sources().stream()
                    .filter(source -> scheduler.view(source).isEmpty())
                    .forEach(source -> wanted.put(source.toString(), () -> lake.followed(source)));
            Optional.ofNullable(view.folder())
                    .map(stored -> Relocation.here(lake, Places.of(stored)))
                    .ifPresent(folder -> {
                        wanted.put(view.folderKey(), () -> folder);
                        places.computeIfPresent(view.folderKey(), (key, old) -> old.equals(folder) ? old : null);
                    });
        }
        for (String key : List.copyOf(places.keySet())) {
            if (!wanted.containsKey(key)) {
                places.remove(key);
                events.hint(Topics.WATCHES, key, null);
            }
        }
        wanted.forEach((key, place) -> {
            if (!places.containsKey(key)) {
                watch(key, place.get());
            }
        });
        scheduler.forgetUnwatched(places.keySet());
    }

    void onChange(SourceChange change) {
        Path place = places.get(change.key());
        if (place == null) {
            return;
        }
        SourceHead known = scheduler.head(change.key());
        // An event may be late, so a table is asked itself. Only a folder is too costly for that.
        SourceHead now = SourceProbe.head(place, known);
        boolean files = now.kind() == SourceHead.Kind.FILES && change.head().kind() == SourceHead.Kind.FILES;
        scheduler.observe(
                change.key(),
                files ? change.head() : now,
                known.stamp().equals(change.previousStamp()) ? change.changedFiles() : null);
    }

    /** Makes sure that the scheduler knows all that has been committed to the views' sources and to the views. */
    void probe(Collection<ViewSpec> views) {
        views.stream()
                .flatMap(view -> view.sources().stream())
                .distinct()
                .filter(source -> scheduler.view(source).isEmpty())
                .forEach(source -> {
                    String key = source.toString();
                    Path place = lake.followed(source);
                    if (places.containsKey(key) && !place.equals(places.get(key))) {
                        watch(key, place);
                    }
                    look(key, place);
                });
        for (ViewSpec view : views) {
            scheduler
                    .view(view.name())
                    .map(known -> scheduler.freshness(known.name()))
                    .filter(freshness -> freshness.state() != ViewStatus.State.Refreshing)
                    .map(freshness -> freshness.memory().last())
                    .map(Run.Step::outcome)
                    .ifPresent(outcome -> {
                        SourceHead known = ownHeads.get(view.id());
                        SourceHead now = DeltaLogFiles.head(
                                lake.table(view.name()), requireNonNullElse(known, SourceHead.MISSING));
                        ownHeads.put(view.id(), now);
                        if (!now.equals(known)
                                && !holdsSameRows(
                                        lake.table(view.name()), outcome.view().version(), now.version())) {
                            scheduler.suspect(view.name());
                        }
                    });
        }
    }

    /** The folders that these views load, directly or as plain folders under Tables. */
    Map<String, Path> folders(Collection<ViewSpec> views) {
        Map<String, Path> folders = new HashMap<>();
        for (ViewSpec view : views) {
            Optional.ofNullable(view.folder())
                    .ifPresent(folder -> folders.put(view.folderKey(), Relocation.here(lake, Places.of(folder))));
            view.sources().stream()
                    .filter(source -> scheduler.head(source.toString()).kind() != SourceHead.Kind.DELTA
                            && scheduler.view(source).isEmpty())
                    .forEach(source -> folders.put(source.toString(), lake.followed(source)));
        }
        return folders;
    }

    /** What a detector would report of those that hold plain files. It is slow, and needs no lock. */
    static Map<String, SourceHead> list(Map<String, Path> folders) {
        Map<String, SourceHead> heads = new HashMap<>();
        folders.forEach((key, folder) -> {
            try {
                if (SourceProbe.head(folder, SourceHead.MISSING).kind() == SourceHead.Kind.FILES) {
                    heads.put(
                            key,
                            SourceProbe.filesHead(FolderListing.of(folder).stream()
                                    .mapToLong(SourceProbe::digest)
                                    .sum()));
                }
            } catch (UncheckedIOException e) {
                // The refresh meets the same failure, and explains it.
            }
        });
        return heads;
    }

    Optional<Instant> committedAt(TableName table, long version) {
        try {
            return Optional.ofNullable(places.get(table.toString()))
                    .map(place -> Disk.modified(DeltaLogFiles.commit(place, version)))
                    .filter(Instant.EPOCH::isBefore);
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }

    /** Makes the detectors report each place again. */
    void announceAll() {
        places.forEach((key, place) -> events.hint(Topics.WATCHES, key, new Watch(key, place.toString())));
    }

    boolean isShortcut(TableName source) {
        return Shortcut.isAt(lake.table(source)) || Shortcut.isAt(lake.schema(NameContext.of(source)));
    }

    /** Whether the commits after a view's refresh, as of a compaction or a rename, left its rows and columns alone. */
    private static boolean holdsSameRows(Path table, long refreshed, long latest) {
        return latest >= refreshed
                && latest <= refreshed + MAX_INSPECTED_COMMITS
                && LongStream.rangeClosed(refreshed + 1, latest).allMatch(version -> {
                    try (Stream<String> lines = Files.lines(DeltaLogFiles.commit(table, version))) {
                        return lines.map(line -> Json.read(line, JsonNode.class))
                                .noneMatch(action -> action.has("metaData")
                                        || action.at("/add/dataChange").asBoolean(action.has("add"))
                                        || action.at("/remove/dataChange").asBoolean(action.has("remove")));
                    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
                        return false;
                    }
                });
    }

    private void watch(String key, Path place) {
        places.put(key, place);
        events.hint(Topics.WATCHES, key, new Watch(key, place.toString()));
        look(key, place);
    }

    private void look(String key, Path place) {
        scheduler.observe(key, SourceProbe.head(place, scheduler.head(key)), null);
    }
}
