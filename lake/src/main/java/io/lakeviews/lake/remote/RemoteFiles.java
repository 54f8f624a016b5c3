package io.lakeviews.lake.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Lets {@link Files} read, write and list object storage. It has no links, and no moves. */
final class RemoteFiles extends FileSystemProvider {
    private record Attributes(FileStatus status) implements BasicFileAttributes {
        /** A listing may have milliseconds, which the object's own headers lack. */
        @Override
        public FileTime lastModifiedTime() {
            return FileTime.from(status.getModificationTime() / 1000, TimeUnit.SECONDS);
        }

        @Override
        public FileTime lastAccessTime() {
            return lastModifiedTime();
        }

        @Override
        public FileTime creationTime() {
            return lastModifiedTime();
        }

        @Override
        public boolean isRegularFile() {
            return status.isFile();
        }

        @Override
        public boolean isDirectory() {
            return status.isDirectory();
        }

        @Override
        public boolean isSymbolicLink() {
            return false;
        }

        @Override
        public boolean isOther() {
            return false;
        }

        @Override
        public long size() {
            return status.getLen();
        }

        @Override
        public @Nullable Object fileKey() {
            return status instanceof EtagSource tagged ? tagged.getEtag() : null;
        }
    }

    /** Any failure but a missing file is unchecked, or {@link Files#exists} would take an outage for a deletion. */
    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path place, Class<A> type, LinkOption... options)
            throws NoSuchFileException {
        RemotePath remote = (RemotePath) place;
        try {
            return type.cast(new Attributes(
                    remote.listed != null
                            ? remote.listed
                            : remote.store().isAccount(remote.names())
                                    ? new FileStatus(0, true, 0, 0, 0, null)
                                    : RemoteObjects.call(place, org.apache.hadoop.fs.FileSystem::getFileStatus)));
        } catch (NoSuchFileException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void checkAccess(Path place, AccessMode... modes) throws IOException {
        readAttributes(place, BasicFileAttributes.class);
    }

    @Override
    public InputStream newInputStream(Path place, OpenOption... options) throws IOException {
        return RemoteObjects.call(place, org.apache.hadoop.fs.FileSystem::open);
    }

    @Override
    public OutputStream newOutputStream(Path place, OpenOption... options) throws IOException {
        return RemoteObjects.call(place, (connector, path) -> connector.create(path, true));
    }

    /** Only for what reads a small file whole. */
    @Override
    public SeekableByteChannel newByteChannel(
            Path place, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        try (InputStream in = newInputStream(place)) {
            return new SeekableInMemoryByteChannel(in.readAllBytes());
        }
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        RemotePath remote = (RemotePath) folder;
        // Azure's Blob service may list a folder twice: as a marker, and as a prefix.
        Set<Path> children = new LinkedHashSet<>();
        for (FileStatus status : remote.store().isAccount(remote.names())
                ? new FileStatus[0]
                : RemoteObjects.call(folder, org.apache.hadoop.fs.FileSystem::listStatus)) {
            Path child = new RemotePath(
                    remote.store(), remote.names().resolve(status.getPath().getName()), status);
            if (filter.accept(child)) {
                children.add(child);
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return children.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        RemoteObjects.call(folder, org.apache.hadoop.fs.FileSystem::mkdirs);
    }

    @Override
    public void delete(Path place) throws IOException {
        RemoteObjects.call(place, (connector, path) -> connector.delete(path, false));
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        return one.equals(other);
    }

    @Override
    public boolean isHidden(Path place) {
        return false;
    }

    @Override
    public String getScheme() {
        return "hadoop";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path place) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path place, Class<V> type, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, Object> readAttributes(Path place, String names, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path place, String name, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }
}
