package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Relocation;
import io.lakeviews.lake.Shortcut;
import io.lakeviews.lake.SourceProbe;
import io.lakeviews.support.kafka.Events;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the detectors' list of places equal to what the views read, and looks at those places itself. Not thread-safe. */
final class Watches {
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
                                && now.version() != outcome.view().version()) {
                            scheduler.suspect(view.name());
                        }
                    });
        }
    }

    /** Makes the detectors report each place again. */
    void announceAll() {
        places.forEach((key, place) -> events.hint(Topics.WATCHES, key, new Watch(key, place.toString())));
    }

    boolean isShortcut(TableName source) {
        return Shortcut.isAt(lake.table(source)) || Shortcut.isAt(lake.schema(NameContext.of(source)));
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
