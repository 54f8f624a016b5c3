package io.lakeviews.deploy;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/** A server's own folder. Only one server holds it at a time. */
final class Home implements AutoCloseable {
    private static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder;
    private final FileChannel lock;

    /** Services of different names may share a home. */
    Home(Path folder, String lockName) throws IOException {
        this.folder = Files.createDirectories(folder.toAbsolutePath().normalize());
        Files.createDirectories(
                state(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        this.lock = FileChannel.open(
                state().resolve(lockName + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE,
                    "Another server is running on " + this.folder + ". Stop it, or choose another --home.");
        }
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** The database, the broker's logs and Spark's scratch files. */
    Path state() {
        return folder.resolve("state");
    }

    /** Made on first use. */
    String secret(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] bytes = new byte[24];
            RANDOM.nextBytes(bytes);
            write(file, HexFormat.of().formatHex(bytes));
        }
        return Files.readString(file).strip();
    }

    /** For the owner's eyes only, and never seen half written. */
    void write(Path file, String content) throws IOException {
        Files.move(
                Files.writeString(Files.createTempFile(state(), "new", "", OWNER_ONLY), content),
                file,
                StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
