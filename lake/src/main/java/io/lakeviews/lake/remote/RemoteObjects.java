package io.lakeviews.lake.remote;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.s3a.AWSServiceIOException;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;

/** What object storage does in its own way, and {@link Files} has no word for. */
public final class RemoteObjects {
    /** S3 answers 409 while another conditional write of the object is under way, and asks for a retry. */
    private static final RetryPolicy<Object> CONFLICTS = RetryPolicy.builder()
            .handleIf(failure -> failure instanceof AWSServiceIOException refusal && refusal.statusCode() == 409)
            .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(1))
            .withMaxRetries(6)
            .build();

    interface Call<T> {
        T on(FileSystem connector, org.apache.hadoop.fs.Path path) throws IOException;
    }

    private RemoteObjects() {}

    /** The same place for Hadoop, whose connector is then open with the operator's settings. */
    public static org.apache.hadoop.fs.Path opened(RemotePath place) {
        org.apache.hadoop.fs.Path path = place.store().hadoopPath(place.names());
        return place.store().connector(path).makeQualified(path);
    }

    /** One HEAD request. To learn that a name is no folder either, S3 would also be asked for a listing. */
    @SuppressWarnings("deprecation") // The connector has no other call that does only this.
    public static boolean isFile(RemotePath place) throws IOException {
        return call(place, FileSystem::isFile);
    }

    public static void deleteAll(RemotePath place) throws IOException {
        call(place, (connector, path) -> connector.delete(path, true));
    }

    /** False if the object exists. Of several writers exactly one succeeds, and no reader sees part of the content. */
    public static boolean putIfAbsent(RemotePath place, byte[] content) throws IOException {
        boolean won = place.store().isS3()
                ? Failsafe.with(CONFLICTS).get(() -> putIfNoneMatch(place, content))
                : putByRename(place, content);
        // A request whose reply was lost is sent again, and then finds its own object.
        return won || Arrays.equals(Files.readAllBytes(place), content);
    }

    /** Also turns Hadoop's word for a missing file into Java's. */
    static <T> T call(Path place, Call<T> call) throws IOException {
        RemotePath remote = (RemotePath) place;
        org.apache.hadoop.fs.Path path = remote.store().hadoopPath(remote.names());
        try {
            return call.on(remote.store().connector(path), path);
        } catch (FileNotFoundException e) {
            throw (IOException) new NoSuchFileException(place.toString()).initCause(e);
        }
    }

    private static boolean putIfNoneMatch(RemotePath place, byte[] content) throws IOException {
        try (OutputStream out = call(place, (connector, path) -> {
            org.apache.hadoop.fs.FSDataOutputStreamBuilder<?, ?> builder = connector.createFile(path);
            builder.overwrite(true).must(Options.CreateFileOptionKeys.FS_OPTION_CREATE_CONDITIONAL_OVERWRITE, true);
            return (OutputStream) builder.build();
        })) {
            out.write(content);
        } catch (RemoteFileChangedException e) {
            return false;
        }
        return true;
    }

    /** Azure shows a file from the moment that it is created, and its rename of one file never replaces another. */
    private static boolean putByRename(RemotePath place, byte[] content) throws IOException {
        Path temporary = Files.write(place.resolveSibling("." + UUID.randomUUID() + ".tmp"), content);
        boolean won = call(temporary, (connector, path) -> connector.rename(path, opened(place)));
        if (!won) {
            Files.deleteIfExists(temporary);
        }
        return won;
    }
}
