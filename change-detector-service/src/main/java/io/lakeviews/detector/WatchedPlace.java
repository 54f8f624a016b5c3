package io.lakeviews.detector;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.changes.SourceChange;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.FolderListing;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.SourceProbe;
import io.lakeviews.lake.remote.RemotePath;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    private final Map<String, FolderListing.Entry> files = new HashMap<>();
    private final Set<Path> subfolders = new HashSet<>();
    private long digest;
    private @Nullable SourceHead head;
    private Instant nextPoll = Instant.MIN;

    WatchedPlace(Watch watch) {
        this.key = requireNonNull(watch.key());
        this.location = Places.of(watch.location());
    }

    /**
     * Empty if nothing changed since the last look. The first look always reports.
     *
     * @param touched the paths that events have named; if they are all files, a folder is not listed
     */
    Optional<SourceChange> look(Set<Path> touched) {
        Instant start = Instant.now();
        SourceHead known = head;
        SourceHead now = SourceProbe.head(location, requireNonNullElse(known, SourceHead.MISSING));
        boolean continues =
                known != null && known.kind() == SourceHead.Kind.FILES && now.kind() == SourceHead.Kind.FILES;
        List<String> changed = List.of();
        if (continues && !touched.isEmpty() && touched.stream().allMatch(this::isFile)) {
            changed = touched.stream()
                    .map(location::relativize)
                    .filter(path -> !FolderListing.ignores(path.getFileName().toString()))
                    .map(Path::toString)
                    .filter(path ->
                            update(path, FolderListing.file(location, path).orElse(null)))
                    .toList();
        } else if (now.kind() == SourceHead.Kind.FILES) {
            Map<String, FolderListing.Entry> listed =
                    com.google.common.collect.Maps.uniqueIndex(FolderListing.of(location), FolderListing.Entry::path);
            changed = List.copyOf(com.google.common.collect.Sets.union(listed.keySet(), files.keySet())).stream()
                    .filter(path -> update(path, listed.get(path)))
                    .toList();
            nextPoll = start.plus(Duration.between(start, Instant.now()).multipliedBy(POLL_COST_FACTOR));
        }
        head = now.kind() == SourceHead.Kind.FILES ? SourceProbe.filesHead(digest) : now;
        return head.equals(known)
                ? Optional.empty()
                : Optional.of(new SourceChange(
                        key,
                        head,
                        known == null ? null : known.stamp(),
                        continues && changed.size() <= MAX_NAMED_FILES ? changed : null,
                        start));
    }

    boolean isRemote() {
        return Places.isRemote(location);
    }

    /** Case is ignored, as on OneLake; a needless look does no harm. */
    boolean holds(String object) {
        return location instanceof RemotePath remote
                && (object + "/")
                        .toLowerCase(Locale.ROOT)
                        .startsWith(remote.objectName().toLowerCase(Locale.ROOT) + "/");
    }

    boolean isDue() {
        return Instant.now().isAfter(nextPoll);
    }

    /** The folders in which a change would show. */
    Set<Path> folders() {
        if (isRemote()) {
            return Set.of();
        }
        if (head != null && head.kind() == SourceHead.Kind.DELTA) {
            return Set.of(DeltaLogFiles.log(location));
        }
        subfolders.removeIf(folder -> !Files.isDirectory(folder));
        Set<Path> folders = new HashSet<>(subfolders);
        // A place that is missing, or a table in the making, appears in the nearest folder that exists.
        Stream.iterate(DeltaLogFiles.log(location), Objects::nonNull, Path::getParent)
                .filter(Files::isDirectory)
                .findFirst()
                .ifPresent(folders::add);
        return folders;
    }

    /** A new subfolder is remembered, since its first file may come only after the look. */
    private boolean isFile(Path path) {
        boolean inside = path.startsWith(location) && !path.equals(location);
        if (inside
                && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && !FolderListing.ignores(path.getFileName().toString())) {
            subfolders.add(path);
        }
        return inside && !subfolders.contains(path);
    }

    /** False if the file is as it was. */
    private boolean update(String path, FolderListing.@Nullable Entry file) {
        FolderListing.Entry old = file == null ? files.remove(path) : files.put(path, file);
        digest += (file == null ? 0 : SourceProbe.digest(file)) - (old == null ? 0 : SourceProbe.digest(old));
        for (int slash = path.indexOf('/'); old == null && slash > 0; slash = path.indexOf('/', slash + 1)) {
            subfolders.add(location.resolve(path.substring(0, slash)));
        }
        return !Objects.equals(old, file);
    }
}
