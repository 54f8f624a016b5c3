package io.lakeviews.lake;

import com.google.common.base.Splitter;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.lake.remote.RemoteObjects;
import io.lakeviews.lake.remote.RemotePath;
import io.lakeviews.lake.remote.RemoteStore;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Between paths and the texts that name them, on a disk or in object storage. */
public final class Places {
    private Places() {}

    /** The reverse of {@link Path#toString}. */
    public static Path of(String text) {
        return text.startsWith("/") ? Path.of(text) : RemoteStore.parse(text).orElseGet(() -> local(text));
    }

    public static Path of(URI uri) {
        return uri.getScheme() == null || uri.getScheme().equals("file")
                ? Path.of(uri.getPath())
                : of(uri.getScheme() + "://" + uri.getAuthority() + uri.getPath());
    }

    /** From texts with commas between. */
    public static List<Path> allOf(String texts) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(texts)
                .map(text -> of(text).toAbsolutePath())
                .toList();
    }

    public static boolean isRemote(Path place) {
        return place instanceof RemotePath;
    }

    /** What to hand to Hadoop, Parquet or Delta. */
    public static org.apache.hadoop.fs.Path forHadoop(Path place) {
        return place instanceof RemotePath remote
                ? RemoteObjects.opened(remote)
                : new org.apache.hadoop.fs.Path(place.toUri());
    }

    private static Path local(String text) {
        if (text.contains("://")) {
            // The text may hold a key, so it is not shown.
            throw new LakeviewsException(
                    CommonError.PATH_OUTSIDE_LAKE,
                    "That is no address of a lake. Write a folder, s3a://bucket/folder or abfss://container@host/folder, and keep credentials in the settings.");
        }
        return Path.of(text);
    }
}
