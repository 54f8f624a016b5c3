package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A view, or a plain folder that is loaded like one, with the work that waits for it. */
final class Node {
    final Deque<Target> queue = new ArrayDeque<>();
    ViewSpec spec;
    String digest;
    Memory memory;
    final boolean isFolder;
    /** False until its first build has succeeded. */
    boolean exists;
    /** Whether an input may have changed since its last target was set. */
    boolean touched = true;
    /** Whether its own table has commits that no refresh has looked at. */
    boolean suspect;

    boolean blocked;

    @Nullable
    Instant staleSince;

    Instant restsUntil = Instant.MIN;
    Instant retryAt = Instant.MAX;
    /** The files that changed since its last command; null if unknown. */
    @Nullable
    Set<String> changedFiles;

    Node(ViewSpec spec, Memory memory, boolean isFolder) {
        this.spec = spec;
        this.digest = spec.digest();
        this.memory = memory;
        this.isFolder = isFolder;
    }

    boolean hasExpired(Instant now) {
        return memory.failure() == null
                && memory.outcome()
                        .map(RefreshOutcome::expires)
                        .filter(expires -> !expires.isAfter(now))
                        .isPresent();
    }

    boolean isRefreshing() {
        return !queue.isEmpty() && queue.getFirst().command != null;
    }
}
