package io.lakeviews.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.lakeviews.lake.remote.RemoteObjects;
import io.lakeviews.lake.remote.RemotePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations whose failure the caller cannot mend, on a disk or in object storage. */
public final class Disk {
    private static final String DROPPED = ".dropped-";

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

    public static boolean isFile(Path file) {
        return file instanceof RemotePath remote
                ? unchecked(() -> RemoteObjects.isFile(remote))
                : Files.isRegularFile(file);
    }

    /** The epoch if the file is missing. */
    public static Instant modified(Path file) {
        return unchecked(() -> {
            try {
                return Files.getLastModifiedTime(file).toInstant();
            } catch (NoSuchFileException e) {
                return Instant.EPOCH;
            }
        });
    }

    public static void createFolder(Path folder) {
        if (!Files.isDirectory(folder)) {
            Optional<Path> parent =
                    Optional.ofNullable(folder.toAbsolutePath().getParent()).filter(place -> !Places.isRemote(place));
            parent.ifPresent(Disk::createFolder);
            unchecked(() -> Files.createDirectories(folder));
            parent.ifPresent(Disk::sync);
        }
    }

    /** Makes the names in a folder survive a power cut. Syncing a file keeps only its bytes. */
    public static void sync(Path folder) {
        if (!Places.isRemote(folder)) {
            try (FileChannel names = FileChannel.open(folder)) {
                names.force(true);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Lets files be written there. Object storage needs no folder for that. */
    public static void prepareFolder(Path folder) {
        if (!Places.isRemote(folder)) {
            createFolder(folder);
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

    /** At any depth, in the order of their paths. Links are not followed. */
    public static List<Path> files(Path folder) {
        return children(folder).stream()
                .flatMap(child ->
                        Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) ? files(child).stream() : Stream.of(child))
                .toList();
    }

    /**
     * On a disk it vanishes at once; a link goes, and its target stays. In object storage a Delta log goes last, so that
     * what is left is never taken for a folder of plain files.
     */
    public static void delete(Path folder) {
        if (folder instanceof RemotePath) {
            Path log = DeltaLogFiles.log(folder);
            children(folder).parallelStream()
                    .filter(child -> !child.equals(log))
                    .forEach(child -> unchecked(() -> erase(child)));
            unchecked(() -> erase(folder));
        } else if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            unchecked(() -> erase(Files.move(
                    folder, folder.resolveSibling(DROPPED + UUID.randomUUID()), StandardCopyOption.ATOMIC_MOVE)));
        }
    }

    /** Whether {@link #delete} was interrupted, and left this. */
    public static boolean isHalfDeleted(Path place) {
        return place.getFileName().toString().startsWith(DROPPED);
    }

    /** For clean-up, which must not fail the work that it follows. */
    public static void deleteQuietly(Path place) {
        try {
            erase(place);
        } catch (IOException | UncheckedIOException e) {
            // A later clean-up finds it again.
        }
    }

    /**
     * Object storage cannot move a folder at once. There the files are copied, the log last, and the old ones then
     * deleted; a second call finishes what an interrupted one began.
     */
    public static void moveTable(Path from, Path to) {
        if (!Places.isRemote(from)) {
            createFolder(requireNonNull(to.getParent()));
            if (children(to).isEmpty() || DeltaLogFiles.isUnfinished(to)) {
                delete(to);
            }
            unchecked(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
            sync(requireNonNull(to.getParent()));
            return;
        }
        Path log = DeltaLogFiles.log(from);
        if (Files.isDirectory(log)) {
            createFolder(DeltaLogFiles.log(to));
        }
        java.util.function.Consumer<Path> copy = file -> unchecked(() -> {
            Path target = to.resolve(from.relativize(file));
            return isFile(target) && Files.size(target) == Files.size(file)
                    ? 0
                    : MoreFiles.asByteSource(file).copyTo(MoreFiles.asByteSink(target));
        });
        files(from).parallelStream().filter(file -> !file.startsWith(log)).forEach(copy);
        files(log).forEach(copy);
        delete(from);
    }

    /** Writes a file of a new name, durably, and gives that name. */
    public static String writeNew(Path folder, String suffix, String content) {
        String name = UUID.randomUUID() + suffix;
        prepareFolder(folder);
        ExclusiveLogStore.putIfAbsent(folder.resolve(name), content.getBytes(UTF_8));
        return name;
    }

    private static Path erase(Path place) throws IOException {
        if (place instanceof RemotePath remote) {
            RemoteObjects.deleteAll(remote);
        } else {
            MoreFiles.deleteRecursively(place, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return place;
    }
}
