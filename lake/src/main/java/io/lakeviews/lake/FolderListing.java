package io.lakeviews.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The data files under a folder, at any depth. Links inside it are not followed. */
public final class FolderListing {
    private static final Pattern IGNORED = Pattern.compile("(?is)([._]|~\\$).*|.*\\.(tmp|part|crdownload)");

    /** A file, by its path relative to the listed folder. A listed single file has the empty path. */
    public record Entry(String path, long size, Instant modified) {}

    private FolderListing() {}

    /** Whether a file or folder of this name is hidden or temporary. */
    public static boolean ignores(String name) {
        return IGNORED.matcher(name).matches();
    }

    /** One file of a folder; empty if it is missing or is no plain file. */
    public static Optional<Entry> file(Path folder, String path) {
        Path file = folder.resolve(path);
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                ? of(file).stream().findFirst().map(entry -> new Entry(path, entry.size(), entry.modified()))
                : Optional.empty();
    }

    /** Sorted by path; empty if the folder is missing. */
    public static List<Entry> of(Path location) {
        List<Entry> entries = new ArrayList<>();
        try {
            // The folder itself may be a shortcut.
            Path folder = Files.isSymbolicLink(location) && Files.exists(location) ? location.toRealPath() : location;
            Files.walkFileTree(folder, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                    return counts(directory) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (attributes.isRegularFile() && counts(file)) {
                        entries.add(new Entry(
                                folder.relativize(file).toString(),
                                attributes.size(),
                                attributes.lastModifiedTime().toInstant()));
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                    if (e instanceof NoSuchFileException) {
                        return FileVisitResult.CONTINUE;
                    }
                    throw e;
                }

                private boolean counts(Path path) {
                    return path.equals(folder) || !ignores(path.getFileName().toString());
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        entries.sort(Comparator.comparing(Entry::path));
        return entries;
    }
}
