package io.lakeviews.lake;

import io.lakeviews.contracts.changes.SourceHead;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a Delta table's latest version from the names of its commit files, without reading them. */
public final class DeltaLogFiles {
    private static final String LOG = "_delta_log";
    private static final int DIGITS = 20;
    private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

    private DeltaLogFiles() {}

    public static Path log(Path table) {
        return table.resolve(LOG);
    }

    public static Path commit(Path table, long version) {
        String digits = Long.toString(version);
        return log(table).resolve("0".repeat(DIGITS - digits.length()) + digits + ".json");
    }

    /** Differs if the commit file is ever replaced; empty if there is none. */
    public static Optional<String> stamp(Path table, long version) {
        try {
            BasicFileAttributes file = Files.readAttributes(commit(table, version), BasicFileAttributes.class);
            return Optional.of(
                    file.size() + "@" + file.lastModifiedTime() + (Places.isRemote(table) ? "@" + file.fileKey() : ""));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a first build began here and never committed. */
    public static boolean isUnfinished(Path table) {
        return Files.isDirectory(log(table)) && latestListed(table) < 0;
    }

    /** Lists the log only if {@code known} is no longer part of it; otherwise asks for the next commit file. */
    public static SourceHead head(Path table, SourceHead known) {
        boolean continues = known.kind() == SourceHead.Kind.DELTA
                && stamp(table, known.version()).equals(Optional.of(known.stamp()));
        long version = continues ? known.version() : latestListed(table);
        if (version < 0) {
            return SourceHead.MISSING;
        }
        while (Disk.isFile(commit(table, version + 1))) {
            version++;
        }
        long latest = version;
        return continues && latest == known.version()
                ? known
                : stamp(table, latest)
                        .map(stamp -> new SourceHead(SourceHead.Kind.DELTA, latest, stamp))
                        .orElse(SourceHead.MISSING);
    }

    private static long latestListed(Path table) {
        if (!Files.isDirectory(log(table))) {
            return -1;
        }
        try (Stream<Path> files = Files.list(log(table))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(COMMIT.asMatchPredicate())
                    .mapToLong(name -> Long.parseLong(name.substring(0, DIGITS)))
                    .max()
                    .orElse(-1);
        } catch (NoSuchFileException | NotDirectoryException e) {
            return -1;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
