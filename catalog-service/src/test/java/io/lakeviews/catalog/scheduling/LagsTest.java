package io.lakeviews.catalog.scheduling;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.ViewStatus.State;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.names.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A view's state and lag count all that its base tables have and it lacks. */
class LagsTest {
    private final Simulation world = new Simulation(0);
    private final TableName table = world.table("t");

    @ParameterizedTest
    @CsvSource({
        "mlv.trigger, on_demand, only on demand",
        "mlv.target_lag, 1 hour, within its target lag",
        "paused, '', is paused"
    })
    void aViewBelowOneThatIsHeldBackIsStaleAlsoAfterARestart(String key, String value, String cause) {
        TableName held = built("held", Map.of(key, value), table);
        TableName below = built("below", Map.of(), built("middle", Map.of(), held));
        if (key.equals("paused")) {
            world.scheduler.triggers().paused().add(held.toString());
        }
        world.change(table);
        world.pass(ofSeconds(20));
        world.change(table);
        world.pass(ofSeconds(10));

        assertStale(below, 30, held);
        assertThat(world.scheduler.freshness(below).cause()).contains(held.toString(), cause);
        world.restart();
        assertStale(below, 30, held);

        world.refresh(below);
        assertThat(world.scheduler.freshness(below))
                .extracting(Freshness::state, Freshness::lag, Freshness::waitsFor)
                .containsExactly(State.Fresh, Duration.ZERO, null);
    }

    @Test
    void theLagOutlastsTheRefreshOfTheUpstreamView() {
        TableName first = built("first", Map.of("mlv.trigger", "on_demand"), table);
        TableName second = built("second", Map.of("mlv.trigger", "on_demand"), first);
        world.change(table);
        world.pass(ofSeconds(59));
        world.refresh(first);

        assertStale(second, 60, null);
        world.restart();
        assertStale(second, 60, null);
    }

    @Test
    void aCommitThatWasMadeWhileTheCatalogWasDownCountsFromItsOwnTime() {
        TableName held = built("held", Map.of("mlv.trigger", "on_demand"), table);
        TableName below = built("below", Map.of(), held);
        world.commit(table);
        world.now = world.now.plusSeconds(3000);
        world.commit(table);
        world.now = world.now.plusSeconds(600);
        world.restart();

        assertStale(below, 3600, held);
    }

    @Test
    void aRefreshLeavesTheLagOfAChangeThatCameWhileItRan() {
        TableName view = built("v", Map.of("mlv.trigger", "on_demand"), table);
        world.speeds.put(view, ofSeconds(20));
        world.change(table);
        world.refresh(view);
        world.pass(ofSeconds(9));
        world.change(table);
        world.pass(ofSeconds(30));

        assertStale(view, 30, null);
    }

    @Test
    void theColumnsAreThoseOfTheLastRefresh() {
        TableName view = built("v", Map.of(), table);
        world.columns = Map.of("added", "int");
        world.change(table);
        world.pass(ofSeconds(1));
        world.restart();

        assertThat(world.scheduler.view(view).orElseThrow().columns()).containsExactly(new Column("added", "int"));
    }

    private TableName built(String name, Map<String, String> properties, TableName source) {
        TableName view = world.view(name, ofMillis(100), properties, List.of(source));
        world.refresh(view);
        return view;
    }

    private void assertStale(TableName view, int seconds, TableName waitsFor) {
        assertThat(world.scheduler.freshness(view))
                .extracting(Freshness::state, Freshness::lag, Freshness::waitsFor)
                .containsExactly(State.Stale, ofSeconds(seconds), waitsFor);
    }
}
