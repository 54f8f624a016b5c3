package io.lakeviews.catalog.scheduling;

import static com.google.common.collect.Comparators.min;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.function.Predicate;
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

    /** Whether its last target ended because an upstream view did not refresh. */
    boolean blocked;

    /** The time of the oldest change that its inputs have and it lacks. */
    @Nullable
    Instant staleSince;

    Instant refreshedAt = Instant.MIN;
    Instant restsUntil = Instant.MIN;
    Instant retryAt = Instant.MAX;
    /** The files that changed since its last command; null if unknown. */
    @Nullable
    Set<String> changedFiles;

    Node(ViewSpec spec, Memory memory, boolean isFolder) {
        this.spec = spec;
        this.digest = spec.digest();
        this.memory = memory;
        this.staleSince = memory.staleSince();
        this.isFolder = isFolder;
    }

    /** An input has a change of that time. The open targets that {@code miss} it will not bring it. */
    void lacks(Instant since, Predicate<Target> miss) {
        staleSince = min(since, requireNonNullElse(staleSince, since));
        queue.stream()
                .filter(miss)
                .forEach(target -> target.missedSince = min(since, requireNonNullElse(target.missedSince, since)));
    }

    /** Whether time alone calls for an automatic refresh: its rows have expired, or its wait for a reload is over. */
    boolean isDue(Instant now) {
        Memory.Reload reload = memory.reload();
        return memory.failure() == null
                && !now.isBefore(reload == null ? Expiry.of(this).due() : reload.until());
    }

    boolean isRefreshing() {
        return !queue.isEmpty() && queue.getFirst().command != null;
    }
}
