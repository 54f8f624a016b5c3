package io.lakeviews.lake;

import io.lakeviews.contracts.changes.SourceHead;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Looks at a place that may hold a Delta table, plain files or nothing. */
public final class SourceProbe {
    private SourceProbe() {}

    /** {@code known} is the last head seen there, or {@link SourceHead#MISSING}; it only saves work. */
    public static SourceHead head(Path location, SourceHead known) {
        if (Files.isDirectory(DeltaLogFiles.log(location))) {
            return DeltaLogFiles.head(location, known);
        }
        if (!Files.exists(location)) {
            return SourceHead.MISSING;
        }
        return head(FolderListing.of(location));
    }

    public static SourceHead head(List<FolderListing.Entry> files) {
        long digest = 0;
        for (FolderListing.Entry file : files) {
            for (long part : new long[] {
                file.path().hashCode(),
                file.size(),
                file.modified().toEpochMilli(), file.modified().hashCode()
            }) {
                digest = Long.rotateLeft((digest ^ part) * 0x9E3779B97F4A7C15L, 29);
            }
        }
        return new SourceHead(SourceHead.Kind.FILES, -1, files.size() + ":" + Long.toHexString(digest));
    }

    /** The same without listing a folder, whose stamp stays the known one. */
    public static SourceHead quickHead(Path location, SourceHead known) {
        if (Files.isDirectory(location) && !Files.isDirectory(DeltaLogFiles.log(location))) {
            return known.kind() == SourceHead.Kind.FILES ? known : new SourceHead(SourceHead.Kind.FILES, -1, "");
        }
        return head(location, known);
    }
}
