package io.lakeviews.catalog.scheduling;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ends targets: what each kind of ending does to the view, its run and its readers. */
final class Settlement {
    /** After a refresh that exhausted memory or ended workers, so that the other views have the worker meanwhile. */
    private static final Duration REST_AFTER_HARM = Duration.ofMinutes(5);

    private static final Duration RETRY_LATER = Duration.ofSeconds(30);
    private static final Duration RETRY_WITH_LATER_CLOCK = Duration.ofMinutes(5);
    private static final Duration WORTH_RESTING = Duration.ofSeconds(1);

    private final InstantSource clock;
    private final Scheduler.Effects effects;
    private final ViewGraph graph;
    private final Agenda agenda;
    private final Lags lags;
    private final Duration reloadGrace;

    Settlement(
            InstantSource clock,
            Scheduler.Effects effects,
            ViewGraph graph,
            Agenda agenda,
            Lags lags,
            Duration reloadGrace) {
        this.clock = clock;
        this.effects = effects;
        this.graph = graph;
        this.agenda = agenda;
        this.lags = lags;
        this.reloadGrace = reloadGrace;
    }

    /** When a view whose last attempt failed may succeed with no change to its sources. */
    static Instant retryTime(Node node, Instant now) {
        Failure failure = node.memory.failure();
        if (failure == null || Freshness.isFault(failure)) {
            return Instant.MAX;
        }
        return failure.category() == ErrorCategory.EXTERNAL || failure.is(SqlError.WORKER_LOST)
                ? now.plus(RETRY_LATER)
                : max(Expiry.of(node).at(), now.plus(RETRY_WITH_LATER_CLOCK));
    }

    void settle(Target target, RefreshResult result) {
        Failure failure = result.failure();
        if (failure == null) {
            succeeded(target, result);
        } else if (failure.is(ViewError.SOURCE_EMPTIED)) {
            awaitReload(target, result, failure);
        } else {
            failed(target, result, failure);
        }
    }

    /** The view has already tried what the target would read. */
    void skip(Target target) {
        Node node = target.node;
        node.blocked = false;
        target.awaitsReload = node.memory.reload() != null;
        if (node.memory.isSettled()) {
            node.staleSince = target.missedSince;
            target.outcome = node.memory.outcome();
        }
        boolean shown = target.demand.cause() == RefreshCommand.Cause.REQUEST && !node.isFolder;
        agenda.close(
                target,
                shown
                        ? new Run.Step(
                                node.spec.name(),
                                Run.Status.Completed,
                                clock.instant(),
                                0,
                                target.outcome
                                        .orElseThrow()
                                        .unchanged(Reason.UP_TO_DATE, "No source has a new commit."),
                                null,
                                target.inputs.boundaries(),
                                node.spec.id())
                        : null);
    }

    /** These upstream targets did not refresh, so this one would join sources that disagree. */
    void block(Target target, List<Target> stopped) {
        target.node.blocked = true;
        stopped.stream()
                .filter(parent -> !parent.awaitsReload)
                .findAny()
                .ifPresentOrElse(
                        failed -> end(
                                target,
                                Run.Status.Skipped,
                                null,
                                Failure.of(
                                        ViewError.UPSTREAM_FAILED,
                                        "It waits for " + failed.node.spec.name() + ", which did not refresh.")),
                        () -> {
                            target.awaitsReload = true;
                            agenda.close(target, null);
                        });
    }

    void end(Target target, Run.Status status, @Nullable RefreshResult result, Failure failure) {
        // A view whose own request was cancelled, or whose new definition failed, may still have changes waiting.
        target.node.touched |= target.candidate != null || (status == Run.Status.Cancelled && !target.isAutomatic());
        agenda.close(target, target.step(clock.instant(), status, result, failure));
    }

    void remember(Node node) {
        node.memory = node.memory.withStaleSince(node.staleSince);
        if (!node.isFolder) {
            effects.remember(node.spec, node.memory);
        }
    }

    void touchReaders(Node node, String run) {
        graph.readersOf(node).forEach(reader -> agenda.touch(reader, run));
    }

    private void succeeded(Target target, RefreshResult result) {
        Node node = target.node;
        Optional<ViewSpec> before = node.exists ? Optional.of(node.spec) : Optional.empty();
        Run.Step step = target.step(clock.instant(), Run.Status.Completed, result, null);
        target.outcome = Optional.ofNullable(result.outcome());
        if (target.refreshes()) {
            refreshed(target, result, step);
        }
        agenda.close(target, step);
        touchReaders(node, target.demand.runId());
        if (target.candidate != null) {
            redefine(target, target.candidate);
            effects.redefined(before, Optional.of(target.candidate));
        } else if (!target.refreshes()) {
            remove(node);
            effects.redefined(before, Optional.empty());
            return;
        }
        List<Column> columns = requireNonNullElse(result.columns(), Map.<String, String>of()).entrySet().stream()
                .map(column -> new Column(column.getKey(), column.getValue()))
                .toList();
        if (!columns.isEmpty() && !columns.equals(node.spec.columns())) {
            node.spec = node.spec.withColumns(columns);
            effects.reshaped(node.spec);
        }
        remember(node);
    }

    private void refreshed(Target target, RefreshResult result, Run.Step step) {
        Node node = target.node;
        Instant now = clock.instant();
        if (!target.outcome
                .map(RefreshOutcome::view)
                .equals(node.memory.outcome().map(RefreshOutcome::view))) {
            // What the view lacked until now, its readers still lack.
            Instant since = min(
                    requireNonNullElse(node.staleSince, now), Expiry.of(node).at());
            graph.readersOf(node).forEach(reader -> reader.lacks(since, open -> open.misses(target)));
        }
        // Only a worker of the first release sends no columns.
        node.memory =
                new Memory(target.inputs.seen(), step, null, null, null, node.isFolder || result.columns() != null);
        node.staleSince = target.missedSince;
        node.retryAt = Instant.MAX;
        if (target.outcome
                .filter(outcome -> outcome.policy() != RefreshPolicy.NONE)
                .isPresent()) {
            node.refreshedAt = now;
        }
        boolean costly = target.isAutomatic()
                && result.durationMillis() > WORTH_RESTING.toMillis()
                && target.outcome
                        .filter(outcome -> outcome.policy() == RefreshPolicy.FULL)
                        .isPresent();
        node.restsUntil = costly ? now.plusMillis(result.durationMillis()) : Instant.MIN;
    }

    private void redefine(Target target, ViewSpec spec) {
        Node node = target.node;
        if (target.action == RefreshCommand.Action.RENAME
                && node.digest.equals(node.memory.seen().get(Inputs.DEFINITION))) {
            // A new name is no reason to be stale.
            Map<String, String> seen = new TreeMap<>(node.memory.seen());
            seen.put(Inputs.DEFINITION, spec.digest());
            node.memory = node.memory.withSeen(seen);
        }
        graph.install(node, spec);
        agenda.touch(node, "");
        touchReaders(node, target.demand.runId());
    }

    private void awaitReload(Target target, RefreshResult result, Failure cause) {
        Node node = target.node;
        Instant now = clock.instant();
        Memory.Reload reload = node.memory.reload();
        if (reload == null || !reload.cause().equals(cause.message())) {
            // The source was emptied no later than the newest of the commits that the refresh was to read.
            Instant emptied = target.inputs.pins().stream()
                    .filter(pin -> !graph.isDerived(pin.source()))
                    .map(pin -> pin.stamp() == null
                            ? now
                            : effects.committedAt(pin.source(), pin.version()).orElse(now))
                    .max(Comparator.naturalOrder())
                    .orElse(now);
            reload = new Memory.Reload(cause.message(), min(emptied, now).plus(reloadGrace));
        }
        node.memory = new Memory(target.inputs.seen(), node.memory.last(), null, reload, null, true);
        node.staleSince = requireNonNullElse(node.staleSince, now);
        node.retryAt = Instant.MAX;
        lags.date(List.of(node));
        remember(node);
        target.awaitsReload = true;
        end(target, Run.Status.Skipped, result, cause);
    }

    private void failed(Target target, RefreshResult result, Failure failure) {
        Node node = target.node;
        node.changedFiles = null;
        boolean cancelled = failure.is(CommonError.CANCELLED);
        if (target.refreshes() && target.candidate == null && !cancelled) {
            node.memory = new Memory(target.inputs.seen(), node.memory.last(), failure, null, null, true);
            if (failure.is(SqlError.OUT_OF_MEMORY) || failure.is(SqlError.WORKER_LOST)) {
                node.restsUntil = clock.instant().plus(REST_AFTER_HARM);
            }
            node.retryAt = retryTime(node, clock.instant());
            lags.date(List.of(node));
            remember(node);
        }
        end(target, cancelled ? Run.Status.Cancelled : Run.Status.Failed, result, failure);
        if (!node.exists && target.refreshes()) {
            // Clears what the first build left behind.
            agenda.open(new Target(node, target.demand, RefreshCommand.Action.PURGE, null));
        } else if (!node.exists) {
            remove(node);
        }
    }

    private void remove(Node node) {
        graph.unlink(node);
        graph.views.remove(node.spec.name());
        List.copyOf(node.queue)
                .forEach(target -> end(
                        target,
                        Run.Status.Failed,
                        null,
                        Failure.of(CommonError.VIEW_NOT_FOUND, node.spec.name() + " was dropped.")));
        node.exists = false;
    }
}
