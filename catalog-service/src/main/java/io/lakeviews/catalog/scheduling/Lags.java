package io.lakeviews.catalog.scheduling;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.SourceVersion;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far each view is behind its base tables and the clock, and why. It lacks all that its upstream views lack. */
final class Lags {
    /**
     * The oldest thing that a view lacks.
     *
     * @param origin the view where that is held up: this one, or one upstream
     * @param failed a view, this one or one upstream, whose last attempt failed
     */
    private record Lag(
            Instant since, @Nullable Node origin, @Nullable Node failed) {
        static final Lag NONE = new Lag(Instant.MAX, null, null);

        /** Of two that are as old, this one counts. */
        Lag and(Lag other) {
            Lag older = other.since.isBefore(since) ? other : this;
            return new Lag(older.since, older.origin, failed == null ? other.failed : failed);
        }
    }

    private record Commit(TableName table, long version) {}

    private final ViewGraph graph;
    private final Triggers triggers;
    private final Scheduler.Effects effects;
    /** Worked out when they are asked for, and again after anything has happened. */
    private final Map<Node, Lag> known = new HashMap<>();

    Lags(ViewGraph graph, Triggers triggers, Scheduler.Effects effects) {
        this.graph = graph;
        this.triggers = triggers;
        this.effects = effects;
    }

    void forget() {
        known.clear();
    }

    Freshness freshness(Node node, Instant now) {
        Lag upstream = upstream(node, now);
        Lag lag = upstream.and(own(node, now));
        ViewStatus.State state = Freshness.state(node, upstream.failed() != null, lag.origin() != null);
        Node awaited = upstream.failed() == null ? upstream.origin() : upstream.failed();
        String cause = state != ViewStatus.State.Stale && state != ViewStatus.State.Blocked
                ? null
                : awaited == null ? cause(node) : "It waits for " + awaited.spec.name() + ". " + cause(awaited);
        return new Freshness(
                state,
                Duration.between(min(lag.since(), now), now),
                awaited == null ? null : awaited.spec.name(),
                cause,
                node.memory);
    }

    /** A commit may be noticed long after it was made, as when the catalog was down. Its own time counts. */
    void date(Collection<Node> nodes) {
        Map<Commit, Optional<Instant>> times = new HashMap<>();
        for (Node node : nodes) {
            Run.Step last = node.memory.last();
            if (last == null || last.outcome() == null) {
                continue;
            }
            for (SourceVersion read : last.outcome().sources()) {
                SourceHead head = graph.head(read.source().toString());
                if (node.staleSince != null
                        && !graph.isDerived(read.source())
                        && head.version() > read.at().version()) {
                    Instant made = times.computeIfAbsent(
                                    new Commit(read.source(), read.at().version() + 1),
                                    first -> effects.committedAt(first.table(), first.version()))
                            .orElse(Instant.MAX);
                    // A table that was moved into place may have commits from long before.
                    node.staleSince = min(node.staleSince, max(made, last.startedAt()));
                }
            }
        }
    }

    private Lag upstream(Node node, Instant now) {
        Lag lag = Lag.NONE;
        for (TableName source : node.spec.sources()) {
            Node parent = graph.producer(source).orElse(null);
            if (parent != null) {
                // The entry is there first, so that even a cycle among recovered views would end.
                if (known.putIfAbsent(parent, Lag.NONE) == null) {
                    known.put(parent, upstream(parent, now).and(own(parent, now)));
                }
                lag = lag.and(known.getOrDefault(parent, Lag.NONE));
            }
        }
        return lag;
    }

    private static Lag own(Node node, Instant now) {
        Expiry expiry = Expiry.of(node);
        Instant since = min(
                requireNonNullElse(node.staleSince, Instant.MAX),
                now.isBefore(expiry.overdue()) ? Instant.MAX : expiry.at());
        return new Lag(since, since.equals(Instant.MAX) ? null : node, node.memory.failure() == null ? null : node);
    }

    /** Why the node has not taken in what its inputs or the clock hold. */
    private String cause(Node node) {
        String name = node.spec.name().table();
        Memory.Reload reload = node.memory.reload();
        if (node.memory.failure() != null) {
            return "The last refresh of " + name + " failed.";
        }
        if (node.isRefreshing()) {
            return name + " is refreshing.";
        }
        if (triggers.isPaused(node.spec)) {
            return name + " is paused.";
        }
        if (!triggers.followsChanges(node)) {
            return name + " refreshes only on demand or on a schedule"
                    + (node.memory.seen().isEmpty() ? ", and has not since an upgrade or a recovery." : ".");
        }
        if (reload != null) {
            return reload.cause() + " " + name + " waits for its rows until "
                    + reload.until().truncatedTo(ChronoUnit.SECONDS) + ".";
        }
        if (node.staleSince == null) {
            return "The rows of " + name + " depend on the clock, which has moved on.";
        }
        return node.spec.targetLag().isPresent()
                ? name + " batches changes within its target lag."
                : name + " has changes to take in.";
    }
}
