package io.lakeviews.lake;

import io.lakeviews.contracts.changes.SourceHead;
import java.nio.file.Files;
import java.nio.file.Path;

/** Looks at a place that may hold a Delta table, plain files or nothing. */
public final class SourceProbe {
    private SourceProbe() {}

    /** {@code digest} is the sum of the files' own, so that it can be kept up a file at a time. */
    public static SourceHead filesHead(long digest) {
        return new SourceHead(SourceHead.Kind.FILES, -1, Long.toHexString(digest));
    }

    public static long digest(FolderListing.Entry file) {
        long digest = 0;
        for (long part : new long[] {
            file.path().hashCode(),
            file.size(),
            file.modified().toEpochMilli(),
            file.modified().hashCode()
        }) {
            digest = Long.rotateLeft((digest ^ part) * 0x9E3779B97F4A7C15L, 29);
        }
        return digest;
    }

    /** Never lists a folder, whose stamp stays that of {@code known}: the last head seen there, if any. */
    public static SourceHead head(Path location, SourceHead known) {
        SourceHead table = DeltaLogFiles.head(location, known);
        if (table.kind() == SourceHead.Kind.DELTA || Files.isDirectory(DeltaLogFiles.log(location))) {
            return table;
        }
        if (!Files.exists(location)) {
            return SourceHead.MISSING;
        }
        return known.kind() == SourceHead.Kind.FILES ? known : filesHead(0);
    }
}
