package io.lakeviews.catalog.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.TableVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchedulerTest {
    private static final Duration QUICK = Duration.ofMillis(100);

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("simulation.seeds", 30));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsConsistentlyStarvesNoViewAndConverges(long seed) {
        Random random = new Random(seed * 7919);
        Simulation world = new Simulation(seed);
        List<TableName> tables =
                IntStream.range(0, 3).mapToObj(i -> world.table("t" + i)).toList();
        List<TableName> all = new ArrayList<>(tables);
        for (int i = 0; i < 14; i++) {
            List<TableName> sources = random.ints(1 + random.nextInt(3), 0, all.size())
                    .distinct()
                    .mapToObj(all::get)
                    .toList();
            all.add(world.view(
                    "v" + i,
                    QUICK.multipliedBy(random.nextInt(5) == 0 ? 40 : 1 + random.nextInt(4)),
                    Map.of(),
                    sources));
            world.pass(Duration.ofSeconds(5));
        }
        world.faults = seed % 3 * 0.04;
        for (int period = 0; period < 2; period++) {
            Map<TableName, Integer> before = new HashMap<>();
            world.versions.forEach((view, history) -> before.put(view, history.size()));
            world.pass(Duration.ofMinutes(5), () -> {
                world.change(tables.get(random.nextInt(3)));
                if (random.nextInt(600) == 0) {
                    world.scheduler.request(
                            Demand.of("request", RefreshCommand.Cause.REQUEST, world.now),
                            List.of(all.get(3 + random.nextInt(14))));
                }
            });
            assertThat(world.versions)
                    .allSatisfy((view, history) ->
                            assertThat(history).as("%s", view).hasSizeGreaterThan(before.get(view)));
        }
        world.pass(Duration.ofMinutes(1), () -> {
            if (random.nextInt(30) == 0) {
                world.change(tables.get(random.nextInt(3)));
                world.scheduler.advance();
            }
            world.versions.forEach((view, history) -> {
                if (world.scheduler.freshness(view).state() == ViewStatus.State.Fresh
                        && tables.stream()
                                .anyMatch(table ->
                                        history.get(history.size() - 1).getOrDefault(table.toString(), Long.MAX_VALUE)
                                                < world.tables.get(table))) {
                    world.inconsistent.add(view + " lacks a commit, and says that it is fresh");
                }
            });
        });
        world.pass(Duration.ofMinutes(10));

        assertThat(world.inconsistent).isEmpty();
        assertThat(world.scheduler.queueDepth()).isZero();
        world.versions.forEach((view, history) -> {
            history.get(history.size() - 1)
                    .forEach((table, version) ->
                            assertThat(version).as("%s", view).isEqualTo(world.tables.get(TableName.parse(table))));
            assertThat(world.scheduler.freshness(view).state()).as("%s", view).isEqualTo(ViewStatus.State.Fresh);
        });
    }

    @Test
    void aTargetLagBatchesChangesAndIsKept() {
        Simulation world = new Simulation(0);
        TableName table = world.table("t");
        TableName view = world.view("v", QUICK, Map.of("mlv.target_lag", "1 minute"), List.of(table));
        world.pass(Duration.ofMinutes(10), () -> {
            world.change(table);
            assertThat(world.scheduler.freshness(view).lag()).isLessThan(Duration.ofMinutes(1));
        });
        assertThat(world.versions.get(view)).hasSizeBetween(10, 14);
    }

    @Test
    void anOnDemandViewIsABoundaryThatTheRunShows() {
        Simulation world = new Simulation(0);
        TableName table = world.table("t");
        TableName held = world.view("held", QUICK, Map.of("mlv.trigger", "on_demand"), List.of(table));
        world.scheduler.request(Demand.of("first", RefreshCommand.Cause.REQUEST, world.now), List.of(held));
        world.pass(Duration.ofSeconds(1));
        world.view("below", QUICK, Map.of(), List.of(table, held));
        world.change(table);
        world.pass(Duration.ofSeconds(1));
        assertThat(world.versions.get(held)).hasSize(1);
        assertThat(world.steps).last().extracting(Run.Step::boundaries).isEqualTo(List.of(held));
    }

    @Test
    void aCommandSaysWhichVersionsTheViewsReadersStandAt() {
        Simulation world = new Simulation(0);
        TableName table = world.table("t");
        TableName parent = world.view("parent", QUICK, Map.of(), List.of(table));
        world.view("prompt", QUICK, Map.of(), List.of(parent, table));
        TableName late = world.view("late", QUICK, Map.of("mlv.trigger", "on_demand"), List.of(parent));
        world.scheduler.request(Demand.of("first", RefreshCommand.Cause.REQUEST, world.now), List.of(late));
        for (int changes = 0; changes < 3; changes++) {
            world.pass(Duration.ofSeconds(1));
            world.change(table);
        }
        world.pass(Duration.ofSeconds(1));
        assertThat(world.lastCommands.get(parent).stillRead())
                .extracting(TableVersion::version)
                .containsExactlyInAnyOrder(0L, 2L);
    }

    @Test
    void aViewThatReadsTheDateRefreshesWhenItChanges() {
        Simulation world = new Simulation(0);
        world.expires = world.now.plusSeconds(30);
        TableName view = world.view("v", QUICK, Map.of(), List.of(world.table("t")));
        world.pass(Duration.ofSeconds(29));
        assertThat(world.versions.get(view)).hasSize(1);
        world.pass(Duration.ofSeconds(29));
        assertThat(world.versions.get(view)).hasSize(2);
    }
}
