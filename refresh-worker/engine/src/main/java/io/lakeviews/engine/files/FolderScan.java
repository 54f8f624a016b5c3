package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeviews.lake.FolderListing;
import io.lakeviews.lake.Places;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A look at a folder, against its ledger.
 *
 * @param files the data files that have been quiet long enough to read
 * @param gone the ledger's entries whose file is missing
 * @param foreign files of another type
 */
record FolderScan(List<SourceFile> files, List<Ledger.Entry> gone, List<String> foreign) {
    private static final int MAX_WAITS = 10;

    /** Looks only at {@code changed} if that is given and all those files exist. */
    static FolderScan of(Folder folder, Ledger ledger, @Nullable List<String> changed, Duration quietPeriod) {
        Path location = folder.location();
        // Object storage gives times in whole seconds, and two writes in one would look the same.
        Duration quiet = Places.isRemote(location) ? quietPeriod.plusSeconds(1) : quietPeriod;
        boolean single = Files.isRegularFile(location);
        boolean partial = changed != null
                && !single
                && changed.stream()
                        .allMatch(path -> location.resolve(path).normalize().startsWith(location)
                                && Files.isRegularFile(location.resolve(path), LinkOption.NOFOLLOW_LINKS));
        Supplier<List<FolderListing.Entry>> lister = () -> partial
                ? requireNonNull(changed).stream()
                        .flatMap(path -> FolderListing.file(location, path).stream())
                        .toList()
                : FolderListing.of(location);
        List<FolderListing.Entry> listed = lister.get();
        // Waits for the files that were there at the start. A busy folder always has newer ones.
        Set<String> awaited = listed.stream()
                .filter(entry -> !remaining(entry, quiet).isZero())
                .map(FolderListing.Entry::path)
                .collect(toSet());
        for (int wait = 0; wait < MAX_WAITS; wait++) {
            Duration longest = listed.stream()
                    .filter(entry -> awaited.contains(entry.path()))
                    .map(entry -> remaining(entry, quiet))
                    .max(Comparator.naturalOrder())
                    .orElse(Duration.ZERO);
            if (longest.isZero()) {
                break;
            }
            Uninterruptibles.sleepUninterruptibly(longest.plusMillis(1));
            listed = lister.get();
        }
        Map<Boolean, List<FolderListing.Entry>> byType = listed.stream()
                .collect(Collectors.partitioningBy(
                        entry -> single || folder.options().format().accepts(entry.path())));
        List<FolderListing.Entry> data = requireNonNull(byType.get(true));
        Set<String> paths = data.stream().map(FolderListing.Entry::path).collect(toSet());
        return new FolderScan(
                data.stream()
                        .filter(entry -> remaining(entry, quiet).isZero())
                        .map(entry -> new SourceFile(
                                location.resolve(entry.path()).toString(),
                                entry.path(),
                                folder.shown(entry.path()),
                                entry.size(),
                                entry.modified()))
                        .toList(),
                partial
                        ? List.of()
                        : ledger.present().values().stream()
                                .filter(entry -> !paths.contains(entry.path()))
                                .toList(),
                requireNonNull(byType.get(false)).stream()
                        .map(FolderListing.Entry::path)
                        .toList());
    }

    /** A time far in the future is a wrong clock, not a write in progress. */
    private static Duration remaining(FolderListing.Entry file, Duration quiet) {
        Duration age = Duration.between(file.modified(), Instant.now());
        return age.abs().compareTo(quiet) >= 0 ? Duration.ZERO : quiet.minus(age);
    }
}
