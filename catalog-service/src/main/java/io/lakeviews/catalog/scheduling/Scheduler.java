package io.lakeviews.catalog.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what refreshes when. It does no I/O of its own, and is not thread-safe. At most one command of a view is in flight, and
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

        /** A refresh gave the view other columns. */
        void reshaped(ViewSpec view);

        /** When a base table got that version. It is asked only about a view that has to wait. */
        Optional<Instant> committedAt(TableName table, long version);
    }

    private static final int MAX_CHANGED_FILES = 1000;

    private final InstantSource clock;
    private final Effects effects;
    private final Triggers triggers = new Triggers();
    private final ViewGraph graph = new ViewGraph();
    private final Deliveries deliveries = new Deliveries();
    private final Set<String> workers = new HashSet<>();
    private final Duration reloadGrace;
    private final Agenda agenda;
    private final Lags lags;
    private final Settlement settlement;

    /** {@code reloadGrace} is how long automatic refreshes wait for a source that has been emptied. */
    public Scheduler(InstantSource clock, Effects effects, Duration reloadGrace) {
        this.clock = clock;
        this.effects = effects;
        this.reloadGrace = reloadGrace;
        this.agenda = new Agenda(effects);
        this.lags = new Lags(graph, triggers, effects);
        this.settlement = new Settlement(clock, effects, graph, agenda, lags, reloadGrace);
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
        return agenda.isOpen(runId);
    }

    public int queueDepth() {
        return agenda.size();
    }

    public Freshness freshness(TableName name) {
        return lags.freshness(requireNonNull(graph.views.get(name)), clock.instant());
    }

    /** Whether the view exists, and a change does not refresh it at once. */
    public boolean isBoundary(TableName name) {
        return Optional.ofNullable(graph.views.get(name))
                .filter(triggers::isBoundary)
                .isPresent();
    }

    /** Adds a view that exists, or changes its definition without a trial. A view that is known keeps its memory. */
    public void put(ViewSpec spec, Memory memory) {
        Node node = graph.views.computeIfAbsent(spec.name(), name -> restored(spec, memory));
        graph.install(node, spec);
        agenda.touch(node, agenda.newRun());
    }

    /** {@code changedFiles} are those since the head that the scheduler has; null if unknown. */
    public void observe(String key, SourceHead head, @Nullable List<String> changedFiles) {
        if (head.equals(graph.head(key))) {
            return;
        }
        graph.setHead(key, head);
        String run = agenda.newRun();
        Instant now = clock.instant();
        for (Node reader : graph.readers(key)) {
            if (changedFiles == null || reader.changedFiles == null || reader.changedFiles.size() > MAX_CHANGED_FILES) {
                reader.changedFiles = null;
            } else {
                reader.changedFiles.addAll(changedFiles);
            }
            reader.lacks(now, open -> true);
            agenda.touch(reader, run);
        }
    }

    /** The view's own table has a commit that may be another engine's. */
    public void suspect(TableName view) {
        Node node = requireNonNull(graph.views.get(view));
        node.suspect = true;
        agenda.touch(node, agenda.newRun());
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
        agenda.open(new Target(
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
                settlement.end(
                        target,
                        Run.Status.Cancelled,
                        null,
                        Failure.of(CommonError.CANCELLED, "The run was cancelled."));
            }
        }
    }

    /** A result that nothing waits for is a repeat, and is ignored. */
    public void onResult(RefreshResult result) {
        deliveries.receive(result, clock.instant()).ifPresent(target -> settlement.settle(target, result));
    }

    /** The worker holds these commands. */
    public void onHeartbeat(String worker, Collection<String> commandIds) {
        deliveries.vouch(worker, commandIds, clock.instant());
        if (workers.add(worker)) {
            // During an upgrade, a worker of the first release may have answered for a view.
            graph.views.values().stream().filter(node -> !node.memory.checked()).forEach(node -> {
                node.memory = node.memory.withSeen(Map.of());
                agenda.touch(node, "");
            });
        }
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
            node.touched |= node.queue.isEmpty() && !node.blocked && node.isDue(now);
            if (node.queue.isEmpty() ? node.touched && triggers.followsChanges(node) : !node.isRefreshing()) {
                agenda.revisit(node);
            }
        });
        // Most changes are taken in before a tick sees them, and so cost no look at the lake and no write.
        List<Node> moved = graph.views.values().stream()
                .filter(node -> node.exists && !Objects.equals(node.staleSince, node.memory.staleSince()))
                .toList();
        lags.date(moved);
        moved.forEach(settlement::remember);
        lags.forget();
    }

    public void forgetUnwatched(Set<String> watched) {
        graph.prune(watched);
    }

    /** Acts on all that has been reported. */
    public void advance() {
        agenda.visitAll((node, run) -> {
            lags.forget();
            if (node.touched && node.exists) {
                consider(node, run);
            }
            if (!node.queue.isEmpty() && !node.isRefreshing()) {
                start(node.queue.getFirst());
            }
        });
    }

    private Node restored(ViewSpec spec, Memory memory) {
        // With nothing seen, it gets one refresh, in which the worker decides whether its rows still hold.
        Node node = new Node(spec, memory.checked() ? memory : memory.withSeen(Map.of()), false);
        node.retryAt = Settlement.retryTime(node, clock.instant());
        // The catalog lists no folder at start. Until a detector does, a view that was fresh stays so.
        Optional.ofNullable(memory.seen().get(spec.folderKey()))
                .filter(token -> memory.staleSince() == null)
                .flatMap(Inputs::folderHead)
                .ifPresent(head -> graph.setHead(spec.folderKey(), head));
        return node;
    }

    private void consider(Node node, String run) {
        Instant now = clock.instant();
        boolean changed =
                node.suspect || !Inputs.of(graph, triggers, node).seen().equals(node.memory.seen());
        if (changed) {
            node.staleSince = requireNonNullElse(node.staleSince, now);
        } else if (node.memory.isSettled() && node.queue.isEmpty()) {
            node.staleSince = null;
        }
        if (!node.queue.isEmpty()) {
            return;
        }
        if (!changed && !node.isDue(now)) {
            node.touched = false;
            if (node.blocked) {
                node.blocked = false;
                settlement.touchReaders(node, run);
            }
        } else if (triggers.followsChanges(node)
                && !now.isBefore(node.restsUntil)
                && (node.isDue(now) || isRipe(node, now))) {
            // With one input there is nothing to agree with, so the view takes whatever that input has.
            boolean alone = node.spec.sources().size() == 1;
            Target target = target(
                    node,
                    Demand.of(agenda.automaticRun(run), RefreshCommand.Cause.CHANGE, now),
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

    /** Without a target lag no time is compared, since the clock may have stepped back. */
    private static boolean isRipe(Node node, Instant now) {
        return node.spec.targetLag().isEmpty() || !now.isBefore(Triggers.due(node, requireNonNull(node.staleSince)));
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
        agenda.open(target);
        return target;
    }

    private void start(Target target) {
        Node node = target.node;
        Instant now = clock.instant();
        if (now.isBefore(target.notBefore) || target.upstream.values().stream().anyMatch(parent -> !parent.done)) {
            return;
        }
        List<Target> stopped = target.upstream.values().stream()
                .filter(parent -> parent.outcome.isEmpty())
                .toList();
        if (!stopped.isEmpty() && target.demand.cause() != RefreshCommand.Cause.DEFINITION) {
            settlement.block(target, stopped);
            return;
        }
        Memory.Reload reload = node.memory.reload();
        boolean awaitsRows = target.cause() == RefreshCommand.Cause.CHANGE
                && !reloadGrace.isZero()
                && (reload == null || now.isBefore(reload.until()));
        target.inputs = target.refreshes() ? Inputs.of(graph, triggers, node, target, awaitsRows) : Inputs.NONE;
        if (target.refreshes() && !target.needsCommand()) {
            settlement.skip(target);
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
}
