package io.lakeviews.lake;

import io.lakeviews.contracts.changes.SourceHead;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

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
        byte[] listing = FolderListing.of(location).toString().getBytes(StandardCharsets.UTF_8);
        return new SourceHead(
                SourceHead.Kind.FILES, -1, UUID.nameUUIDFromBytes(listing).toString());
    }
}
