package io.lakeviews.engine.write;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.LogEntry;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Deletes the data files of attempts that never committed. */
public final class Leftovers {
    private static final int COMMITS_SEARCHED = 100;

    /** Object storage gives times in whole seconds. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private Leftovers() {}

    /** For an attempt that is known not to have committed. */
    public static void discard(String attempt, Path... folders) {
        try {
            Arrays.stream(folders)
                    .flatMap(folder -> Disk.files(folder).stream())
                    .filter(file -> RowWriter.attemptOf(file).equals(Optional.of(attempt)))
                    .forEach(Disk::deleteQuietly);
        } catch (UncheckedIOException e) {
            // The attempt's own failure is the one to report, and a sweep finds these files.
        }
    }

    /**
     * For attempts whose process died. Ours commit at exactly the next version, so a file of ours that is older than the
     * last commit, and that no commit since it was written has named, never will be.
     */
    public static void sweep(DeltaTables tables, TableState table) {
        long since = table.version() - COMMITS_SEARCHED;
        List<Long> versions = LongStream.rangeClosed(Math.max(0, since), table.version())
                .boxed()
                .dropWhile(version -> DeltaLogFiles.stamp(table.root(), version).isEmpty())
                .toList();
        Set<Path> named = Stream.concat(
                        table.files().values().stream(),
                        versions.stream()
                                .map(version -> tables.entry(table.root(), version))
                                .flatMap(entry -> Stream.concat(
                                        entry.changeFiles().stream(),
                                        Stream.concat(entry.added().stream(), entry.removed().stream())
                                                .map(LogEntry.FileAction::file))))
                .map(file -> file.location(table.root()))
                .collect(toSet());
        Instant after = versions.get(0) == 0
                ? Instant.EPOCH
                : Disk.modified(DeltaLogFiles.commit(table.root(), versions.get(0)))
                        .plus(MARGIN);
        Instant before = Disk.modified(DeltaLogFiles.commit(table.root(), table.version()))
                .minus(MARGIN);
        Disk.children(table.root()).stream()
                .filter(child -> !child.equals(DeltaLogFiles.log(table.root())))
                .flatMap(child -> Files.isDirectory(child) ? Disk.files(child).stream() : Stream.of(child))
                .filter(file -> RowWriter.attemptOf(file).isPresent() && !named.contains(file))
                .filter(file -> Disk.modified(file).isAfter(after)
                        && Disk.modified(file).isBefore(before))
                .forEach(Disk::deleteQuietly);
    }
}
