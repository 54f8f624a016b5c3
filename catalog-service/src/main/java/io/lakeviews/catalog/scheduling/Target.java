package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One view's part of a demand. It fixes the base tables' versions when it is set, and reads each upstream view as
 * that view's own target for the same demand left it. So both sides of a diamond agree, however far one has moved on.
 */
final class Target {
    final Node node;
    final Demand demand;
    RefreshCommand.Action action;
    /** A definition on trial; the node gets it if this target succeeds. */
    final @Nullable ViewSpec candidate;

    final Map<String, SourceHead> heads = new HashMap<>();
    final Map<TableName, Target> upstream = new HashMap<>();
    /** For a view with one input: what that input had when the target was set. A later target never reads less. */
    final Map<TableName, RefreshOutcome> taken = new HashMap<>();

    final List<Node> waiting = new ArrayList<>();

    @Nullable
    RefreshCommand command;

    Inputs inputs = Inputs.NONE;
    Instant sentAt = Instant.MIN;
    Instant notBefore = Instant.MIN;
    int failures;
    int overtaken;

    /** The workers that have vouched for its command. */
    final Set<String> holders = new HashSet<>();

    /** The time of the oldest change that came too late for it. */
    @Nullable
    Instant missedSince;

    /** Whether it ended because a source, its own or one upstream, is being reloaded. */
    boolean awaitsReload;

    boolean cancelled;
    boolean done;
    /** Empty once done if it did not succeed. */
    Optional<RefreshOutcome> outcome = Optional.empty();

    Target(Node node, Demand demand, RefreshCommand.Action action, @Nullable ViewSpec candidate) {
        this.node = node;
        this.demand = demand;
        this.action = action;
        this.candidate = candidate;
    }

    ViewSpec spec() {
        return candidate == null ? node.spec : candidate;
    }

    boolean isAutomatic() {
        return demand.cause() == RefreshCommand.Cause.CHANGE;
    }

    boolean refreshes() {
        return action.refreshes();
    }

    /** Only the view that a definition is for gets that cause. */
    RefreshCommand.Cause cause() {
        return demand.cause() == RefreshCommand.Cause.DEFINITION && candidate == null
                ? RefreshCommand.Cause.CHANGE
                : demand.cause();
    }

    /** Whether it reads an older version of an upstream view than the one that {@code made} has just given. */
    boolean misses(Target made) {
        TableName source = made.node.spec.name();
        Target awaited = upstream.get(source);
        return awaited != null ? awaited.done : command != null || taken.containsKey(source);
    }

    boolean needsCommand() {
        boolean requested = demand.cause() == RefreshCommand.Cause.REQUEST;
        boolean unwatchable = ViewGraph.folderKey(node, node.spec).isPresent()
                || node.memory
                        .outcome()
                        .filter(outcome -> outcome.clockUse() == ClockUse.TIME)
                        .isPresent();
        return candidate != null
                || action == RefreshCommand.Action.REBUILD
                || failures + overtaken > 0
                || node.suspect
                // Were each reader's refresh to pull in a newer clock, two readers would wake each other for ever.
                || node.isDue(demand.clock())
                || (requested && !demand.clock().isBefore(Expiry.of(node).at()))
                || !inputs.seen().equals(node.memory.seen())
                || (requested && (unwatchable || !node.memory.isSettled() || !node.memory.checked()))
                || (node.isFolder && !isAutomatic());
    }

    Run.Step step(Instant now, Run.Status status, @Nullable RefreshResult result, @Nullable Failure failure) {
        return new Run.Step(
                spec().name(),
                status,
                result == null ? now : result.startedAt(),
                result == null ? 0 : result.durationMillis(),
                result == null ? null : result.outcome(),
                failure,
                inputs.boundaries(),
                spec().id());
    }

    RefreshCommand newCommand(long sequence, List<TableVersion> stillRead) {
        Map<String, String> properties = new TreeMap<>(spec().properties());
        properties.putAll(demand.properties());
        return new RefreshCommand(
                UUID.randomUUID().toString(),
                spec().id(),
                sequence,
                action,
                cause(),
                node.spec.name(),
                node.isFolder ? null : spec().definition(),
                properties,
                inputs.pins(),
                isAutomatic() && node.changedFiles != null ? List.copyOf(node.changedFiles) : null,
                stillRead,
                demand.clock());
    }
}
