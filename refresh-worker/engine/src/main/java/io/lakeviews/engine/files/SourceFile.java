package io.lakeviews.engine.files;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Places;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/**
 * A file as it was listed.
 *
 * @param path relative to its folder
 * @param shown its path as users see it
 */
record SourceFile(String location, String path, String shown, long size, Instant modified) implements Serializable {
    /** The {@code key=value} folders above it. */
    Map<String, String> folderValues() {
        Map<String, String> values = new LinkedHashMap<>();
        List<String> steps = Splitter.on('/').splitToList(path);
        for (String step : steps.subList(0, steps.size() - 1)) {
            int sign = step.indexOf('=');
            if (sign > 0) {
                String value = ExternalCatalogUtils.unescapePathName(step.substring(sign + 1));
                values.put(
                        ExternalCatalogUtils.unescapePathName(step.substring(0, sign)),
                        value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME()) ? "" : value);
            }
        }
        return values;
    }

    /** Of its first bytes. */
    String digest(long bytes) {
        return Disk.unchecked(() -> com.google.common.io.MoreFiles.asByteSource(Places.of(location))
                .slice(0, bytes)
                .hash(Hashing.murmur3_128())
                .toString());
    }

    boolean isUnchanged() {
        Path file = Places.of(location);
        return Files.exists(file)
                && Disk.unchecked(() -> Files.size(file) == size
                        && Files.getLastModifiedTime(file).toInstant().equals(modified));
    }

    LakeviewsException invalid(String problem) {
        return new LakeviewsException(ViewError.INVALID_FILE, shown + problem);
    }

    LakeviewsException invalid(long line, String problem) {
        return invalid(", line " + line + ": " + problem);
    }
}
