package io.lakeviews.catalog.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.ViewDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The scheduler among pretend workers, on a pretend clock, with a broker that repeats and loses messages. */
final class Simulation implements Scheduler.Effects {
    private static final Duration STEP = Duration.ofMillis(100);

    static final Duration GRACE = Duration.ofMinutes(10);

    Scheduler scheduler = new Scheduler(() -> this.now, this, GRACE);
    final Map<TableName, Long> tables = new LinkedHashMap<>();
    /** For each view, the base versions behind each of its versions. */
    final Map<TableName, List<Map<String, Long>>> versions = new LinkedHashMap<>();

    final Map<TableName, Duration> speeds = new HashMap<>();
    final List<String> inconsistent = new ArrayList<>();
    final Map<TableName, RefreshCommand> lastCommands = new HashMap<>();
    final List<Run.Step> steps = new ArrayList<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    double faults;
    Instant expires;
    /** For each view that depends on the time, its expiry from the clock of its refresh. */
    final Map<TableName, UnaryOperator<Instant>> timed = new HashMap<>();
    /** The versions at which a table has no rows. */
    final SetMultimap<TableName, Long> empty = HashMultimap.create();
    /** What the worker says that each view has; a worker of the first release says nothing. */
    Map<String, String> columns = Map.of();

    final List<RefreshCommand> sent = new ArrayList<>();
    /** The database. */
    final Map<TableName, ViewSpec> specs = new LinkedHashMap<>();

    final Map<TableName, Object> memories = new HashMap<>();

    private final Map<TableName, List<Instant>> commits = new HashMap<>();

    private final Random random;
    private final Map<RefreshCommand, Instant> running = new LinkedHashMap<>();
    private final Map<String, RefreshResult> committed = new HashMap<>();
    private final Map<TableName, Long> sequences = new HashMap<>();

    Simulation(long seed) {
        this.random = new Random(seed);
    }

    TableName table(String name) {
        TableName table = TableName.parse(name);
        change(table);
        return table;
    }

    TableName view(String name, Duration speed, Map<String, String> properties, List<TableName> sources) {
        TableName view = TableName.parse(name);
        versions.put(view, new ArrayList<>());
        speeds.put(view, speed);
        specs.put(view, new ViewSpec(ViewDefinition.of(name, view, ""), properties, sources, null, List.of()));
        scheduler.put(specs.get(view), Memory.NONE);
        return view;
    }

    void change(TableName table) {
        commit(table);
        observe(table);
    }

    void truncate(TableName table) {
        change(table);
        empty.put(table, tables.get(table));
    }

    /** The scheduler does not hear of it. */
    void commit(TableName table) {
        tables.merge(table, 1L, Long::sum);
        commits.computeIfAbsent(table, none -> new ArrayList<>()).add(now);
    }

    void refresh(TableName view) {
        scheduler.request(Demand.of("request", RefreshCommand.Cause.REQUEST, now), List.of(view));
        pass(Duration.ofSeconds(1));
    }

    /** A new scheduler, with only what was stored. */
    void restart() {
        Set<String> paused = scheduler.triggers().paused();
        scheduler = new Scheduler(() -> now, this, GRACE);
        scheduler.triggers().paused().addAll(paused);
        specs.forEach((view, spec) -> scheduler.put(spec, Json.read(Json.write(memories.get(view)), Memory.class)));
        tables.keySet().forEach(this::observe);
        scheduler.advance();
        scheduler.tick();
    }

    private void observe(TableName table) {
        scheduler.observe(table.toString(), new SourceHead(SourceHead.Kind.DELTA, tables.get(table), ""), null);
    }

    void pass(Duration time) {
        pass(time, () -> {});
    }

    void pass(Duration time, Runnable eachStep) {
        for (Instant end = now.plus(time); now.isBefore(end); now = now.plus(STEP)) {
            eachStep.run();
            scheduler.advance();
            for (RefreshCommand command : List.copyOf(running.keySet())) {
                if (!running.get(command).isAfter(now)) {
                    running.remove(command);
                    RefreshResult result = execute(command);
                    for (int copies = happens() ? 0 : happens() ? 2 : 1; copies > 0; copies--) {
                        scheduler.onResult(result);
                        scheduler.advance();
                    }
                }
            }
            scheduler.onHeartbeat(
                    "worker",
                    running.keySet().stream().map(RefreshCommand::commandId).toList());
            scheduler.resendSilent();
            scheduler.tick();
        }
    }

    @Override
    public void send(String runId, RefreshCommand command) {
        assertThat(running.keySet())
                .noneMatch(other -> other.name().equals(command.name())
                        && !other.commandId().equals(command.commandId()));
        sent.add(command);
        lastCommands.put(command.name(), command);
        if (!happens()) {
            running.putIfAbsent(command, now.plus(speeds.get(command.name())));
        }
    }

    @Override
    public void ended(String runId, Run.Step step) {
        steps.add(step);
    }

    @Override
    public void remember(ViewSpec view, Memory memory) {
        memories.put(view.name(), memory);
    }

    @Override
    public void redefined(Optional<ViewSpec> before, Optional<ViewSpec> after) {}

    @Override
    public void reshaped(ViewSpec view) {
        specs.put(view.name(), view);
    }

    @Override
    public Optional<Instant> committedAt(TableName table, long version) {
        return Optional.of(commits.get(table).get((int) version - 1));
    }

    private RefreshResult execute(RefreshCommand command) {
        if (committed.containsKey(command.commandId())) {
            return committed.get(command.commandId());
        }
        if (happens()) {
            return RefreshResult.failed(command, Failure.of(CommonError.STORAGE_FAILED, "The disk hiccuped."));
        }
        assertThat(command.sequence()).isGreaterThan(sequences.getOrDefault(command.name(), 0L));
        sequences.put(command.name(), command.sequence());
        for (SourcePin pin : command.pins()) {
            if (pin.awaitsRows() && empty.containsEntry(pin.source(), pin.version())) {
                return RefreshResult.failed(
                        command, Failure.of(ViewError.SOURCE_EMPTIED, pin.source() + " has lost all its rows."));
            }
        }
        Map<String, Long> bases = new TreeMap<>();
        for (SourcePin pin : command.pins()) {
            (tables.containsKey(pin.source())
                            ? Map.of(pin.source().toString(), pin.version())
                            : versions.get(pin.source()).get((int) pin.version()))
                    .forEach((table, version) -> {
                        if (!bases.computeIfAbsent(table, first -> version).equals(version)) {
                            inconsistent.add(command.name() + " read two versions of " + table);
                        }
                    });
        }
        List<Map<String, Long>> history = versions.get(command.name());
        if (!history.isEmpty()
                && history.get(history.size() - 1).entrySet().stream()
                        .anyMatch(old -> bases.get(old.getKey()) < old.getValue())) {
            inconsistent.add(command.name() + " moved back");
        }
        history.add(bases);
        RefreshOutcome outcome = new RefreshOutcome(
                RefreshPolicy.INCREMENTAL,
                Reason.SOURCE_CHANGED,
                "",
                new TableVersion(command.viewId(), history.size() - 1, null),
                command.pins().stream()
                        .map(pin -> new SourceVersion(
                                pin.source(), new TableVersion("", pin.version(), null), pin.baseVersions()))
                        .toList(),
                RefreshCounts.NONE,
                0,
                timed.containsKey(command.name()) ? ClockUse.TIME : ClockUse.NONE,
                timed.containsKey(command.name())
                        ? timed.get(command.name()).apply(command.clock())
                        : expires != null && expires.isAfter(command.clock()) ? expires : null);
        committed.put(
                command.commandId(),
                new RefreshResult(
                                command.commandId(),
                                command.viewId(),
                                command.name(),
                                command.action(),
                                command.cause(),
                                now.minus(speeds.get(command.name())),
                                speeds.get(command.name()).toMillis(),
                                outcome,
                                null,
                                List.of())
                        .withColumns(columns));
        return committed.get(command.commandId());
    }

    private boolean happens() {
        return random.nextDouble() < faults;
    }
}
