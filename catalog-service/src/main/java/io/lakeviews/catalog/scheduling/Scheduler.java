package io.lakeviews.catalog.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what refreshes when. It does no I/O and is not thread-safe. At most one command of a view is in flight, and
 * changes that arrive meanwhile merge into its next target.
 */
public final class Scheduler {
    /** What the scheduler decides. The calls must not call back into it. */
    public interface Effects {
        void send(String runId, RefreshCommand command);

        void ended(String runId, Run.Step step);

        void remember(ViewSpec view, Memory memory);

        /** A create, replace, rename or drop took effect. */
        void redefined(Optional<ViewSpec> before, Optional<ViewSpec> after);
    }

    /** After a refresh that exhausted memory or ended workers, so that the other views have the worker meanwhile. */
    private static final Duration REST_AFTER_HARM = Duration.ofMinutes(5);

    private static final Duration RETRY_LATER = Duration.ofSeconds(30);
    private static final Duration WORTH_RESTING = Duration.ofSeconds(1);

    private static final int MAX_CHANGED_FILES = 1000;

    private final InstantSource clock;
    private final Effects effects;
    private final Triggers triggers = new Triggers();
    private final ViewGraph graph = new ViewGraph();
    private final Deliveries deliveries = new Deliveries();
    private final Multiset<String> openTargets = HashMultiset.create();
    /** The nodes to look at, each with the run that its automatic refresh would join. */
    private final Map<Node, String> work = new LinkedHashMap<>();

    private final Set<String> automaticRuns = new HashSet<>();
    /** Worked out when it is asked for, and again after anything has happened. */
    private @Nullable Set<Node> behindFailures;

    public Scheduler(InstantSource clock, Effects effects) {
        this.clock = clock;
        this.effects = effects;
    }

    public Triggers triggers() {
        return triggers;
    }

    public Optional<ViewSpec> view(TableName name) {
        return Optional.ofNullable(graph.views.get(name))
                .filter(node -> node.exists)
                .map(node -> node.spec);
    }

    public List<ViewSpec> views() {
        return graph.views.values().stream()
                .filter(node -> node.exists)
                .map(node -> node.spec)
                .toList();
    }

    public List<ViewSpec> readers(TableName source) {
        return graph.readers(source.toString()).stream()
                .filter(node -> !node.isFolder)
                .map(node -> node.spec)
                .toList();
    }

    public SourceHead head(String key) {
        return graph.head(key);
    }

    public boolean isOpen(String runId) {
        return openTargets.contains(runId);
    }

    public int queueDepth() {
        return openTargets.size();
    }

    public Freshness freshness(TableName name) {
        Node node = requireNonNull(graph.views.get(name));
        behindFailures = requireNonNullElseGet(behindFailures, graph::behindFailures);
        return Freshness.of(
                node,
                behindFailures.contains(node),
                node.staleSince == null ? Duration.ZERO : Duration.between(node.staleSince, clock.instant()));
    }

    /** Adds a view that exists, or changes its definition without a trial. */
    public void put(ViewSpec spec, Memory memory) {
        Node node = graph.views.computeIfAbsent(spec.name(), name -> new Node(spec, memory, false));
        install(node, spec);
        touch(node, newRun());
    }

    /** {@code changedFiles} are those since the head that the scheduler has; null if unknown. */
    public void observe(String key, SourceHead head, @Nullable List<String> changedFiles) {
        if (head.equals(graph.head(key))) {
            return;
        }
        graph.setHead(key, head);
        String run = newRun();
        for (Node reader : graph.readers(key)) {
            if (changedFiles == null || reader.changedFiles == null || reader.changedFiles.size() > MAX_CHANGED_FILES) {
                reader.changedFiles = null;
            } else {
                reader.changedFiles.addAll(changedFiles);
            }
            touch(reader, run);
        }
    }

    /** The view's own table has a commit that may be another engine's. */
    public void suspect(TableName view) {
        Node node = requireNonNull(graph.views.get(view));
        node.suspect = true;
        touch(node, newRun());
    }

    public void request(Demand demand, Collection<TableName> views) {
        Map<Node, Target> targets = new HashMap<>();
        Set<TableName> chosen = Set.copyOf(views);
        views.forEach(view -> target(
                requireNonNull(graph.views.get(view)),
                demand,
                null,
                targets,
                node -> demand.upstream() || node.isFolder || chosen.contains(node.spec.name())));
    }

    /** Tries a definition, by building the view. The old one stays if that fails. */
    public void define(String runId, ViewSpec candidate, RefreshCommand.Action action) {
        graph.checkNoCycle(candidate.name(), candidate.sources());
        Node node = graph.views.computeIfAbsent(candidate.name(), name -> new Node(candidate, Memory.NONE, false));
        target(
                        node,
                        Demand.of(runId, RefreshCommand.Cause.DEFINITION, clock.instant()),
                        candidate,
                        new HashMap<>(),
                        parent -> !triggers.isBoundary(parent))
                .action = action;
    }

    /** Queues a drop, or a rename to the name in {@code renamed}. */
    public void submit(String runId, TableName view, RefreshCommand.Action action, @Nullable ViewSpec renamed) {
        if (renamed != null) {
            graph.checkNoCycle(renamed.name(), renamed.sources());
        }
        enqueue(new Target(
                requireNonNull(graph.views.get(view)),
                Demand.of(runId, RefreshCommand.Cause.DEFINITION, clock.instant()),
                action,
                renamed));
    }

    public void cancel(String runId) {
        for (Target target : graph.nodes()
                .flatMap(node -> node.queue.stream())
                .filter(target -> target.demand.runId().equals(runId) && target.refreshes())
                .toList()) {
            target.cancelled = true;
            if (target.command != null) {
                effects.send(runId, target.command.cancelling());
            } else {
                end(target, Run.Status.Cancelled, null, Failure.of(CommonError.CANCELLED, "The run was cancelled."));
            }
        }
    }

    /** A result that nothing waits for is a repeat, and is ignored. */
    public void onResult(RefreshResult result) {
        deliveries.receive(result, clock.instant()).ifPresent(target -> {
            if (result.failure() != null) {
                failed(target, result, result.failure());
            } else {
                succeeded(target, result);
            }
        });
    }

    /** The worker holds these commands. */
    public void onHeartbeat(String worker, Collection<String> commandIds) {
        deliveries.vouch(worker, commandIds, clock.instant());
    }

    /** Resends the commands that no worker has vouched for. */
    public void resendSilent() {
        for (Target target : deliveries.silent(clock.instant())) {
            RefreshCommand command = requireNonNull(target.command);
            if (Deliveries.endsWorkers(target)) {
                onResult(
                        RefreshResult.failed(
                                command,
                                Failure.of(
                                        SqlError.WORKER_LOST,
                                        target.holders.size()
                                                + " workers stopped while they ran this refresh. Look for a lack of memory, and give them more.")));
            } else {
                effects.send(target.demand.runId(), command);
            }
        }
    }

    /** Looks again at what waits for a time or a trigger. */
    public void tick() {
        Instant now = clock.instant();
        graph.nodes().forEach(node -> {
            if (node.retryAt.isBefore(now)) {
                node.retryAt = Instant.MAX;
                node.suspect = true;
                node.touched = true;
            }
            node.touched |= node.queue.isEmpty() && !node.blocked && node.hasExpired(now);
            if (node.queue.isEmpty() ? node.touched && triggers.followsChanges(node.spec) : !node.isRefreshing()) {
                work.putIfAbsent(node, "");
            }
        });
    }

    public void forgetUnwatched(Set<String> watched) {
        graph.prune(watched);
    }

    /** Acts on all that has been reported. */
    public void advance() {
        while (!work.isEmpty()) {
            behindFailures = null;
            Node node = work.keySet().iterator().next();
            String run = requireNonNull(work.remove(node));
            if (node.touched && node.exists) {
                consider(node, run);
            }
            if (!node.queue.isEmpty() && !node.isRefreshing()) {
                start(node.queue.getFirst());
            }
        }
        automaticRuns.removeIf(run -> !isOpen(run));
    }

    private void consider(Node node, String run) {
        Instant now = clock.instant();
        boolean stale = node.suspect
                || node.hasExpired(now)
                || !Inputs.of(graph, triggers, node, node.spec, null).seen().equals(node.memory.seen());
        node.staleSince = stale
                ? requireNonNullElse(node.staleSince, now)
                : node.memory.failure() == null && node.queue.isEmpty() ? null : node.staleSince;
        if (!node.queue.isEmpty()) {
            return;
        }
        if (!stale) {
            node.touched = false;
        } else if (triggers.followsChanges(node.spec)
                && !now.isBefore(node.restsUntil)
                && !now.isBefore(triggers.due(node, requireNonNull(node.staleSince)))) {
            // With one input there is nothing to agree with, so the view takes whatever that input has.
            boolean alone = node.spec.sources().size() == 1;
            Target target = target(
                    node,
                    Demand.of(automaticRuns.contains(run) ? run : newRun(), RefreshCommand.Cause.CHANGE, now),
                    null,
                    new HashMap<>(),
                    parent -> parent.isFolder || (!alone && !triggers.isBoundary(parent)));
            node.spec.sources().stream()
                    .filter(source -> alone)
                    .forEach(source -> graph.producer(source)
                            .flatMap(parent -> parent.memory.outcome())
                            .ifPresent(outcome -> target.taken.put(source, outcome)));
        }
    }

    private Target target(
            Node node, Demand demand, @Nullable ViewSpec candidate, Map<Node, Target> known, Predicate<Node> follows) {
        Target existing = known.get(node);
        if (existing != null) {
            return existing;
        }
        Target target = new Target(
                node,
                demand,
                node.isFolder
                        ? RefreshCommand.Action.LAND
                        : demand.full().test(node.spec.name())
                                ? RefreshCommand.Action.REBUILD
                                : RefreshCommand.Action.REFRESH,
                candidate);
        known.put(node, target);
        // A definition ahead in the queue may be in force by the time this target starts.
        List<TableName> sources = candidate != null
                ? candidate.sources()
                : Stream.concat(Stream.of(node.spec), node.queue.stream().map(Target::spec))
                        .flatMap(spec -> spec.sources().stream())
                        .distinct()
                        .toList();
        for (TableName source : sources) {
            target.heads.put(source.toString(), graph.head(source.toString()));
            graph.producer(source).filter(follows).ifPresent(parent -> {
                Target upstream = target(parent, demand, null, known, follows);
                upstream.waiting.add(node);
                target.upstream.put(source, upstream);
            });
        }
        node.touched = false;
        enqueue(target);
        return target;
    }

    private void enqueue(Target target) {
        target.node.queue.add(target);
        openTargets.add(target.demand.runId());
        work.putIfAbsent(target.node, "");
    }

    private void start(Target target) {
        Node node = target.node;
        Instant now = clock.instant();
        if (now.isBefore(target.notBefore) || target.upstream.values().stream().anyMatch(parent -> !parent.done)) {
            return;
        }
        Optional<Target> failedParent = target.upstream.values().stream()
                .filter(parent -> parent.outcome.isEmpty())
                .findAny();
        if (failedParent.isPresent() && target.demand.cause() != RefreshCommand.Cause.DEFINITION) {
            node.blocked = true;
            end(
                    target,
                    Run.Status.Skipped,
                    null,
                    Failure.of(
                            ViewError.UPSTREAM_FAILED,
                            "It waits for " + failedParent.get().node.spec.name() + ", which did not refresh."));
            return;
        }
        target.inputs = target.refreshes() ? Inputs.of(graph, triggers, node, target.spec(), target) : Inputs.NONE;
        if (target.refreshes() && !target.needsCommand(now)) {
            node.blocked = false;
            node.staleSince = node.touched || node.memory.failure() != null ? node.staleSince : null;
            target.outcome = node.memory.failure() == null ? node.memory.outcome() : Optional.empty();
            boolean shown = target.demand.cause() == RefreshCommand.Cause.REQUEST && !node.isFolder;
            close(
                    target,
                    shown
                            ? new Run.Step(
                                    node.spec.name(),
                                    Run.Status.Completed,
                                    now,
                                    0,
                                    target.outcome
                                            .orElseThrow()
                                            .unchanged(Reason.UP_TO_DATE, "No source has a new commit."),
                                    null,
                                    target.inputs.boundaries())
                            : null);
        } else if (!now.isBefore(node.restsUntil) || node.queue.stream().anyMatch(queued -> !queued.isAutomatic())) {
            send(target, now);
        }
    }

    private void send(Target target, Instant now) {
        Node node = target.node;
        RefreshCommand command = deliveries.send(target, graph.stillRead(node.spec.name()), now);
        node.changedFiles = new HashSet<>();
        node.suspect = false;
        node.blocked = false;

        effects.send(target.demand.runId(), command);
    }

    private void succeeded(Target target, RefreshResult result) {
        Node node = target.node;
        Optional<ViewSpec> before = node.exists ? Optional.of(node.spec) : Optional.empty();
        Run.Step step = target.step(clock.instant(), Run.Status.Completed, result, null);
        target.outcome = Optional.ofNullable(result.outcome());
        if (target.refreshes()) {
            node.memory = new Memory(target.inputs.seen(), step, null);
            node.staleSince = node.touched ? target.demand.clock() : null;
            boolean costly = target.isAutomatic()
                    && result.durationMillis() > WORTH_RESTING.toMillis()
                    && target.outcome
                            .filter(outcome -> outcome.policy() == RefreshPolicy.FULL)
                            .isPresent();
            node.restsUntil = costly ? clock.instant().plusMillis(result.durationMillis()) : Instant.MIN;
        }
        close(target, step);
        touchReaders(node, target);
        if (target.candidate != null) {
            install(node, target.candidate);
            touch(node, "");
            touchReaders(node, target);
            effects.redefined(before, Optional.of(target.candidate));
        } else if (!target.refreshes()) {
            remove(node);
            effects.redefined(before, Optional.empty());
            return;
        }
        remember(node);
    }

    private void failed(Target target, RefreshResult result, Failure failure) {
        Node node = target.node;
        node.changedFiles = null;
        boolean cancelled = failure.is(CommonError.CANCELLED);
        if (target.refreshes() && target.candidate == null && !cancelled) {
            node.memory = new Memory(target.inputs.seen(), node.memory.last(), failure);
            if (failure.is(SqlError.OUT_OF_MEMORY) || failure.is(SqlError.WORKER_LOST)) {
                node.restsUntil = clock.instant().plus(REST_AFTER_HARM);
            }
            node.retryAt = failure.category() == ErrorCategory.EXTERNAL || failure.is(SqlError.WORKER_LOST)
                    ? clock.instant().plus(RETRY_LATER)
                    : Instant.MAX;
            remember(node);
        }
        end(target, cancelled ? Run.Status.Cancelled : Run.Status.Failed, result, failure);
        if (!node.exists && target.refreshes()) {
            // Clears what the first build left behind.
            enqueue(new Target(node, target.demand, RefreshCommand.Action.PURGE, null));
        } else if (!node.exists) {
            remove(node);
        }
    }

    private void end(Target target, Run.Status status, @Nullable RefreshResult result, Failure failure) {
        // A view whose own request was cancelled, or whose new definition failed, may still have changes waiting.
        target.node.touched |= target.candidate != null || (status == Run.Status.Cancelled && !target.isAutomatic());
        close(target, target.step(clock.instant(), status, result, failure));
    }

    private void close(Target target, Run.@Nullable Step step) {
        target.done = true;
        target.node.queue.remove(target);
        target.upstream.clear();
        if (step != null && (target.node.exists || target.refreshes())) {
            effects.ended(target.demand.runId(), step);
        }
        openTargets.remove(target.demand.runId());
        target.waiting.forEach(child -> work.putIfAbsent(child, ""));
        work.putIfAbsent(target.node, "");
    }

    private void install(Node node, ViewSpec spec) {
        graph.unlink(node);
        graph.views.remove(node.spec.name());
        node.spec = spec;
        node.digest = spec.digest();
        node.exists = true;
        graph.views.put(spec.name(), node);
        graph.link(node);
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

    private void remember(Node node) {
        if (!node.isFolder) {
            effects.remember(node.spec, node.memory);
        }
    }

    private void touchReaders(Node node, Target cause) {
        graph.readers(node.spec.name().toString()).stream()
                .filter(reader -> reader != node)
                .forEach(reader -> touch(reader, cause.demand.runId()));
    }

    private void touch(Node node, String run) {
        node.touched = true;
        work.put(node, run);
    }

    private String newRun() {
        String run = UUID.randomUUID().toString();
        automaticRuns.add(run);
        return run;
    }
}
