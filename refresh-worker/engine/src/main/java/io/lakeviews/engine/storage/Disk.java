package io.lakeviews.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations whose failure the caller cannot mend. */
public final class Disk {
    private Disk() {}

    public interface Operation<T> {
        T run() throws IOException;
    }

    public static <T> T unchecked(Operation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void createFolder(Path folder) {
        if (!Files.isDirectory(folder)) {
            unchecked(() -> Files.createDirectories(folder));
        }
    }

    /** Empty if the folder is missing. */
    public static List<Path> children(Path folder) {
        return !Files.isDirectory(folder)
                ? List.of()
                : unchecked(() -> {
                    try (Stream<Path> children = Files.list(folder)) {
                        return children.sorted().toList();
                    }
                });
    }

    /** Vanishes at once for readers. A link goes, and its target stays. */
    public static void delete(Path folder) {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            unchecked(() -> {
                Path gone = Files.move(
                        folder, folder.resolveSibling(".dropped-" + UUID.randomUUID()), StandardCopyOption.ATOMIC_MOVE);
                com.google.common.io.MoreFiles.deleteRecursively(
                        gone, com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
                return gone;
            });
        }
    }

    /** For clean-up, which must not fail the work that it follows. */
    public static void deleteQuietly(Path file) {
        org.apache.commons.io.FileUtils.deleteQuietly(file.toFile());
    }

    /** Writes a file of a new name, durably, and gives that name. */
    public static String writeNew(Path folder, String suffix, String content) {
        String name = UUID.randomUUID() + suffix;
        createFolder(folder);
        ExclusiveLogStore.putIfAbsent(folder.resolve(name), content.getBytes(UTF_8));
        return name;
    }
}
