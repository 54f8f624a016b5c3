package io.lakeviews.engine.storage;

import static java.util.Objects.requireNonNull;

import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system without its child processes ({@code chmod}, {@code ls}, {@code readlink}) and checksum
 * files. A file is on disk once it is closed, so a commit never names data that a power cut can take.
 */
public final class LocalDisk extends LocalFileSystem {
    /** Hadoop settings that put this file system to use. */
    public static final Map<String, String> HADOOP_SETTINGS = Map.of(
            "fs.file.impl", LocalDisk.class.getName(),
            "fs.AbstractFileSystem.file.impl", ForFileContext.class.getName(),
            "parquet.hadoop.vectored.io.enabled", "false");

    private static final Configuration HADOOP = new Configuration(false);

    static {
        HADOOP_SETTINGS.forEach(HADOOP::set);
        ExclusiveLogStore.kernelSettings().forEach(HADOOP::set);
    }

    /** Those settings alone, which is far cheaper to copy than Hadoop's defaults. Shared, so never change it. */
    public static Configuration hadoop() {
        return HADOOP;
    }

    public LocalDisk() {
        super(new Raw());
        setWriteChecksum(false);
        setVerifyChecksum(false);
    }

    /** The same disk behind Hadoop's other interface. */
    public static final class ForFileContext extends DelegateToFileSystem {
        public ForFileContext(URI uri, Configuration configuration) throws IOException, URISyntaxException {
            super(uri, new LocalDisk(), configuration, "file", false);
        }

        @Override
        public int getUriDefaultPort() {
            return -1;
        }

        @Override
        public boolean isValidName(String name) {
            return true;
        }
    }

    private static final class Raw extends RawLocalFileSystem {
        private static final long BLOCK_BYTES = 32L << 20;

        @Override
        public void setPermission(Path path, FsPermission permission) {
            // The process's umask decides.
        }

        @Override
        protected boolean mkOneDirWithMode(Path path, java.io.File folder, FsPermission permission) throws IOException {
            boolean made = super.mkOneDirWithMode(path, folder, permission);
            if (made) {
                Disk.sync(requireNonNull(folder.toPath().getParent()));
            }
            return made;
        }

        @Override
        public FileStatus getFileLinkStatus(Path path) throws IOException {
            return getFileStatus(path);
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            try {
                BasicFileAttributes file = Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
                long modified = file.lastModifiedTime().toMillis();
                return new FileStatus(file.size(), file.isDirectory(), 1, BLOCK_BYTES, modified, makeQualified(path));
            } catch (AccessDeniedException e) {
                throw e;
            } catch (FileSystemException e) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
        }

        @Override
        protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission permission)
                throws IOException {
            return new FileOutputStream(pathToFile(path), append) {
                @Override
                public void close() throws IOException {
                    try {
                        if (getFD().valid()) {
                            getFD().sync();
                            Disk.sync(requireNonNull(pathToFile(path).toPath().getParent()));
                        }
                    } finally {
                        super.close();
                    }
                }
            };
        }
    }
}
