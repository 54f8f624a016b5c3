package io.lakeviews.contracts.changes;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hint that a watched place changed. It may be late, repeated or lost.
 *
 * @param previousStamp of the head that {@code changedFiles} is relative to
 * @param changedFiles for a folder, the paths relative to it that changed; absent if unknown
 */
public record SourceChange(
        String key,
        SourceHead head,
        @Nullable String previousStamp,
        @Nullable List<String> changedFiles,
        Instant noticedAt) {}
