package io.lakeviews.lake.remote;

import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * A place in object storage. Its names are those of an ordinary path, and relative paths are ordinary ones.
 *
 * <p>On Azure the root is the account and the first name the container, since on OneLake that is the workspace.
 */
public final class RemotePath implements Path {
    private final RemoteStore store;
    private final Path names;

    /** What the listing that gave this path said of it, which spares a request for each file. */
    final @Nullable FileStatus listed;

    RemotePath(RemoteStore store, Path names, @Nullable FileStatus listed) {
        this.store = store;
        this.names = names;
        this.listed = listed;
    }

    public RemoteStore store() {
        return store;
    }

    /** As storage notifications name it: the bucket or account, then the names. */
    public String objectName() {
        return store.name() + names;
    }

    Path names() {
        return names;
    }

    @Override
    public FileSystem getFileSystem() {
        return store;
    }

    @Override
    public boolean isAbsolute() {
        return true;
    }

    @Override
    public Path getRoot() {
        return at(names.getRoot());
    }

    @Override
    public Path getFileName() {
        return names.getFileName();
    }

    @Override
    public @Nullable Path getParent() {
        return names.getParent() == null ? null : at(names.getParent());
    }

    @Override
    public int getNameCount() {
        return names.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return names.getName(index);
    }

    @Override
    public Path subpath(int from, int to) {
        return names.subpath(from, to);
    }

    @Override
    public boolean startsWith(Path other) {
        return other instanceof RemotePath remote && store.equals(remote.store) && names.startsWith(remote.names);
    }

    @Override
    public boolean endsWith(Path other) {
        return equals(other) || names.endsWith(other);
    }

    @Override
    public Path normalize() {
        return at(names.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return other instanceof RemotePath ? other : at(names.resolve(other));
    }

    @Override
    public Path relativize(Path other) {
        return names.relativize(((RemotePath) other).names);
    }

    @Override
    public URI toUri() {
        return store.hadoopPath(names).toUri();
    }

    @Override
    public Path toAbsolutePath() {
        return this;
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return normalize();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException("Object storage is polled");
    }

    @Override
    public int compareTo(Path other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RemotePath remote && store.equals(remote.store) && names.equals(remote.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    /** Not encoded, as Hadoop and Delta take it. */
    @Override
    public String toString() {
        return store.hadoopPath(names).toString();
    }

    private Path at(Path other) {
        return new RemotePath(store, other, null);
    }
}
