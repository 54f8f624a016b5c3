package io.lakeviews.detector;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.FolderListing;
import io.lakeviews.lake.SourceProbe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table or folder, and what was last seen there. Not thread-safe. */
final class WatchedPlace {
    private static final int MAX_NAMED_FILES = 1000;
    /** Polling a large folder may take at most this share of the time. */
    private static final int POLL_COST_FACTOR = 50;

    private final String key;
    private final Path location;
    private @Nullable SourceHead head;
    private Set<FolderListing.Entry> files = Set.of();
    private Instant nextPoll = Instant.MIN;

    WatchedPlace(Watch watch) {
        this.key = watch.key();
        this.location = Path.of(watch.location());
    }

    /** Empty if nothing changed since the last look. The first look always reports. */
    Optional<SourceChange> look() {
        Instant start = Instant.now();
        SourceHead known = head;
        SourceHead now = SourceProbe.quickHead(location, requireNonNullElse(known, SourceHead.MISSING));
        List<String> changed = null;
        if (now.kind() == SourceHead.Kind.FILES) {
            List<FolderListing.Entry> listed = FolderListing.of(location);
            now = SourceProbe.head(listed);
            if (!now.equals(known)) {
                Set<FolderListing.Entry> before = files;
                files = new HashSet<>(listed);
                changed = com.google.common.collect.Sets.symmetricDifference(before, files).stream()
                        .map(FolderListing.Entry::path)
                        .distinct()
                        .limit(MAX_NAMED_FILES)
                        .toList();
            }
        }
        head = now;
        nextPoll = start.plus(Duration.between(start, Instant.now()).multipliedBy(POLL_COST_FACTOR));
        boolean named = changed != null
                && changed.size() < MAX_NAMED_FILES
                && known != null
                && known.kind() == SourceHead.Kind.FILES;
        return now.equals(known)
                ? Optional.empty()
                : Optional.of(new SourceChange(
                        key, now, known == null ? null : known.stamp(), named ? changed : null, start));
    }

    boolean isDue() {
        return Instant.now().isAfter(nextPoll);
    }

    /** The folders in which a change would show. */
    Set<Path> folders() {
        Set<Path> folders = new HashSet<>();
        if (head != null && head.kind() == SourceHead.Kind.DELTA) {
            return Set.of(DeltaLogFiles.log(location));
        }
        // A place that is missing, or a table in the making, appears in the nearest folder that exists.
        Stream.iterate(DeltaLogFiles.log(location), Objects::nonNull, Path::getParent)
                .filter(Files::isDirectory)
                .findFirst()
                .ifPresent(folders::add);
        for (FolderListing.Entry file : files) {
            for (int slash = file.path().indexOf('/');
                    slash > 0;
                    slash = file.path().indexOf('/', slash + 1)) {
                folders.add(location.resolve(file.path().substring(0, slash)));
            }
        }
        return folders;
    }
}
