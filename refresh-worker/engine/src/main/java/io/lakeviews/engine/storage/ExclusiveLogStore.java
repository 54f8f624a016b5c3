package io.lakeviews.engine.storage;

import io.delta.storage.HadoopFileSystemLogStore;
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
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/**
 * A Delta log store for local disks on which exactly one process wins each version. Delta's own checks and then
 * renames, so two writers can both win; a hard link cannot replace a file.
 */
public final class ExclusiveLogStore extends HadoopFileSystemLogStore {
    public ExclusiveLogStore(Configuration configuration) {
        super(configuration);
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

    @Override
    public void write(
            org.apache.hadoop.fs.Path path, Iterator<String> lines, Boolean overwrite, Configuration configuration)
            throws IOException {
        StringBuilder text = new StringBuilder();
        lines.forEachRemaining(line -> text.append(line).append('\n'));
        byte[] content = text.toString().getBytes(StandardCharsets.UTF_8);
        Path file = Path.of(path.toUri().getPath());
        if (overwrite) {
            replace(file, content);
        } else {
            publish(file, content);
        }
    }

    @Override
    public Boolean isPartialWriteVisible(org.apache.hadoop.fs.Path path, Configuration configuration) {
        // Makes Delta write checkpoints under a temporary name, since they do not pass through this store.
        return true;
    }

    private static void publish(Path file, byte[] content) throws IOException {
        Path temporary = temporary(file);
        try {
            writeDurably(temporary, content);
            Files.createLink(file, temporary);
        } finally {
            Files.deleteIfExists(temporary);
        }
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().getParent())) {
            folder.force(true);
        }
    }

    private static void replace(Path file, byte[] content) throws IOException {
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
