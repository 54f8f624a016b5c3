package io.lakeviews.lake;

import static java.util.Objects.requireNonNull;

import io.delta.storage.HadoopFileSystemLogStore;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.lake.remote.RemoteObjects;
import io.lakeviews.lake.remote.RemotePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/**
 * A Delta log store on which exactly one process wins each version. Delta's own for disks and for S3 check and then
 * write, so two writers can both win. A hard link cannot replace a file, and neither can a conditional write.
 */
public final class ExclusiveLogStore extends HadoopFileSystemLogStore {
    /** Where it takes the place of Delta's own. */
    public static final List<String> SCHEMES = List.of("file", "s3a", "abfs", "abfss");

    public ExclusiveLogStore(Configuration configuration) {
        super(configuration);
    }

    /** The Hadoop settings that make Delta Kernel use it. */
    public static Map<String, String> kernelSettings() {
        return SCHEMES.stream()
                .collect(Collectors.toMap(
                        scheme -> "io.delta.kernel.logStore." + scheme + ".impl",
                        scheme -> ExclusiveLogStore.class.getName()));
    }

    /** Refuses a server that speaks S3 and ignores conditional writes, on which two workers could both win a commit. */
    public static void checkExclusive(Path lake) {
        if (isOnS3(lake)) {
            Path probe = lake.resolve("." + UUID.randomUUID() + ".tmp");
            boolean bothWon = putIfAbsent(probe, new byte[] {1}) && putIfAbsent(probe, new byte[] {2});
            Disk.deleteQuietly(probe);
            if (bothWon) {
                throw new LakeviewsException(
                        CommonError.STORAGE_FAILED,
                        "The server behind " + lake
                                + " ignores If-None-Match, so commits could be lost. Use one that has conditional writes.");
            }
        }
    }

    /** Publishes the file whole and durably, unless it exists. Its folder must exist. */
    public static boolean putIfAbsent(Path file, byte[] content) {
        try {
            publish(file, content);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces any file of that name. A reader sees all of the old content or all of the new. */
    public static void put(Path file, byte[] content) {
        try {
            replace(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void write(
            org.apache.hadoop.fs.Path path, Iterator<String> lines, Boolean overwrite, Configuration configuration)
            throws IOException {
        StringBuilder text = new StringBuilder();
        lines.forEachRemaining(line -> text.append(line).append('\n'));
        byte[] content = text.toString().getBytes(StandardCharsets.UTF_8);
        Path file = Places.of(path.toUri());
        if (overwrite) {
            replace(file, content);
        } else {
            publish(file, content);
        }
    }

    @Override
    public Boolean isPartialWriteVisible(org.apache.hadoop.fs.Path path, Configuration configuration) {
        // Makes Delta write checkpoints under a temporary name, since they do not pass through this store.
        return !isOnS3(Places.of(path.toUri()));
    }

    private static boolean isOnS3(Path place) {
        return place instanceof RemotePath remote && remote.store().isS3();
    }

    private static void publish(Path file, byte[] content) throws IOException {
        if (file instanceof RemotePath remote) {
            if (!RemoteObjects.putIfAbsent(remote, content)) {
                throw new FileAlreadyExistsException(file.toString());
            }
            return;
        }
        Path temporary = temporary(file);
        try {
            writeDurably(temporary, content);
            Files.createLink(file, temporary);
        } finally {
            Files.deleteIfExists(temporary);
        }
        Disk.sync(requireNonNull(file.toAbsolutePath().getParent()));
    }

    private static void replace(Path file, byte[] content) throws IOException {
        if (Places.isRemote(file)) {
            Files.write(file, content);
            return;
        }
        Path temporary = temporary(file);
        try {
            writeDurably(temporary, content);
            // Another engine's checksum of the old content would make its next read fail.
            Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static Path temporary(Path file) {
        return file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    }

    private static void writeDurably(Path file, byte[] content) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            ByteBuffer bytes = ByteBuffer.wrap(content);
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            channel.force(false);
        }
    }
}
