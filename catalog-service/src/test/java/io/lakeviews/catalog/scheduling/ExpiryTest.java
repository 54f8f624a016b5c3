package io.lakeviews.catalog.scheduling;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.ViewStatus.State;
import io.lakeviews.contracts.names.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Views whose rows depend on the time. */
class ExpiryTest {
    private final Simulation world = new Simulation(0);
    private final TableName table = world.table("t");
    private final TableName view = TableName.parse("v");

    @ParameterizedTest
    @CsvSource({
        "'', 100, 10, 14",
        "10 seconds, 100, 60, 80",
        // With no lag to spend, it still rests for as long as it works, and for a second at least.
        "0 seconds, 100, 400, 600",
        "0 seconds, 10000, 25, 31"
    })
    void rowsThatMayChangeAtAnyMomentAreRefreshedAtThePaceOfTheLag(String lag, int millis, int least, int most) {
        world.timed.put(view, clock -> clock);
        world.view("v", ofMillis(millis), lag.isEmpty() ? Map.of() : Map.of("mlv.target_lag", lag), List.of(table));
        world.refresh(view);
        world.pass(ofMinutes(10));

        assertThat(world.versions.get(view)).hasSizeBetween(least, most);
    }

    @Test
    void aViewThatKeepsItsPaceIsNotStaleAndItsReadersDoNotHurryIt() {
        world.timed.put(view, clock -> clock);
        world.view("v", ofMillis(100), Map.of(), List.of(table));
        TableName one = world.view("one", ofMillis(100), Map.of(), List.of(view, table));
        world.view("two", ofMillis(100), Map.of(), List.of(view, table));
        world.pass(ofSeconds(1));
        world.pass(
                ofMinutes(10),
                () -> assertThat(world.scheduler.freshness(view).state()).isNotEqualTo(State.Stale));

        assertThat(world.versions.get(view)).hasSizeBetween(10, 14).hasSameSizeAs(world.versions.get(one));
    }

    @Test
    void aRowLeavesAtItsMomentAndNothingRefreshesBeforeOrAfter() {
        Instant leaves = world.now.plusSeconds(300);
        world.timed.put(view, clock -> clock.isBefore(leaves) ? leaves : null);
        world.view("v", ofMillis(100), Map.of(), List.of(table));
        world.pass(ofSeconds(299));
        assertThat(world.versions.get(view)).hasSize(1);
        world.pass(ofSeconds(2));
        assertThat(world.versions.get(view)).hasSize(2);
        world.pass(ofMinutes(5));
        assertThat(world.versions.get(view)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"0, 120", "30, 90"})
    void aPausedViewAndItsReadersGoStale(int expiresAfter, int lag) {
        world.timed.put(view, clock -> clock.plusSeconds(expiresAfter));
        world.view("v", ofMillis(100), Map.of(), List.of(table));
        world.pass(ofSeconds(1));
        TableName below = world.view("below", ofMillis(100), Map.of(), List.of(view));
        world.pass(ofSeconds(1));
        world.scheduler.triggers().paused().add(table.toString());
        assertThat(world.scheduler.freshness(below).state()).isEqualTo(State.Fresh);
        world.pass(ofSeconds(118));
        world.restart();

        assertThat(List.of(view, below))
                .allSatisfy(name -> assertThat(world.scheduler.freshness(name))
                        .extracting(Freshness::state, Freshness::lag)
                        .containsExactly(State.Stale, ofSeconds(lag)));
        world.scheduler.triggers().paused().clear();
        world.pass(ofSeconds(2));
        assertThat(world.scheduler.freshness(below).state()).isEqualTo(State.Fresh);
    }
}
