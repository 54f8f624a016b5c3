package io.lakeviews.detector;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.support.Ticker;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/** Watches places by file-system events, with polling as the safety net. Thread-safe. */
final class ChangeDetector implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ChangeDetector.class);

    /** Lies inside no place, so a look at it is a look at all. */
    private static final Path EVERYTHING = Path.of("/");

    private final java.util.function.Consumer<SourceChange> listener;
    private final WatchService notifications;
    /** Owns the places and the registrations. */
    private final Ticker thread = new Ticker("detector");

    private final Map<String, WatchedPlace> places = new HashMap<>();
    private final com.google.common.collect.SetMultimap<WatchKey, String> placesByFolder =
            com.google.common.collect.HashMultimap.create();
    /** The places that wait for a look, each with the paths that events have named. */
    private final Map<String, Set<Path>> queued = new HashMap<>();

    ChangeDetector(
            Duration pollInterval, Duration remotePollInterval, java.util.function.Consumer<SourceChange> listener)
            throws IOException {
        this.listener = listener;
        this.notifications = FileSystems.getDefault().newWatchService();
        thread.every(pollInterval, () -> lookAt(place -> !place.isRemote() && place.isDue()));
        thread.every(remotePollInterval, () -> lookAt(place -> place.isRemote() && place.isDue()));
        Thread waiter = new Thread(this::awaitNotifications, "detector-notifications");
        waiter.setDaemon(true);
        waiter.start();
    }

    /** Reports the place's head even if it was already watched. */
    void watch(Watch watch) {
        WatchedPlace place = new WatchedPlace(watch);
        thread.soon(() -> {
            places.put(watch.key(), place);
            lookSoon(watch.key());
        });
    }

    /** Object storage has said that this object changed. */
    void notice(String object) {
        thread.soon(() -> lookAt(place -> place.holds(object)));
    }

    void forget(String key) {
        thread.soon(() -> {
            places.remove(key);
            for (WatchKey folder : List.copyOf(placesByFolder.keySet())) {
                if (placesByFolder.remove(folder, key) && !placesByFolder.containsKey(folder)) {
                    folder.cancel();
                }
            }
        });
    }

    @Override
    public void close() throws IOException {
        notifications.close();
        thread.close();
    }

    private void awaitNotifications() {
        try {
            while (true) {
                WatchKey folder = notifications.take();
                Path where = (Path) folder.watchable();
                // An overflow names no path, and stands for the whole folder.
                List<Path> touched = folder.pollEvents().stream()
                        .filter(event -> !String.valueOf(event.context()).startsWith("."))
                        .map(event -> event.context() instanceof Path name ? where.resolve(name) : EVERYTHING)
                        .toList();
                if (!folder.reset()) {
                    thread.soon(() -> placesByFolder.removeAll(folder).forEach(this::lookSoon));
                } else if (!touched.isEmpty()) {
                    thread.soon(() -> placesByFolder.get(folder).forEach(key -> lookSoon(key, touched)));
                }
            }
        } catch (InterruptedException | ClosedWatchServiceException e) {
            LOG.debug("Stopped watching");
        }
    }

    private void lookAt(Predicate<WatchedPlace> wanted) {
        places.forEach((key, place) -> {
            if (wanted.test(place)) {
                lookSoon(key);
            }
        });
    }

    private void lookSoon(String key) {
        lookSoon(key, List.of(EVERYTHING));
    }

    /** A burst of events makes one look. */
    private void lookSoon(String key, List<Path> paths) {
        boolean first = !queued.containsKey(key);
        queued.computeIfAbsent(key, none -> new HashSet<>()).addAll(paths);
        if (first) {
            thread.soon(() -> {
                Set<Path> touched = requireNonNull(queued.remove(key));
                WatchedPlace place = places.get(key);
                if (place != null) {
                    place.look(touched).ifPresent(listener);
                    // What arrived before a folder was registered raised no event.
                    if (place.folders().stream()
                                    .filter(folder -> register(folder, key))
                                    .count()
                            > 0) {
                        lookSoon(key);
                    }
                }
            });
        }
    }

    private boolean register(Path folder, String key) {
        try {
            return placesByFolder.put(
                    folder.register(
                            notifications,
                            StandardWatchEventKinds.ENTRY_CREATE,
                            StandardWatchEventKinds.ENTRY_DELETE,
                            StandardWatchEventKinds.ENTRY_MODIFY),
                    key);
        } catch (IOException e) {
            LOG.debugf("%s is only polled: %s", folder, e);
            return false;
        }
    }
}
