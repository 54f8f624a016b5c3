package io.lakeviews.catalog.scheduling;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The worker gets one look at each view that the first release remembered, since it may have built it wrongly. */
class UpgradeTest {
    private final Simulation world = new Simulation(0);
    private final TableName table = world.table("t");
    private final TableName prompt = world.view("prompt", ofMillis(100), Map.of(), List.of(table));
    private final TableName held =
            world.view("held", ofMillis(100), Map.of("mlv.trigger", "on_demand"), List.of(table));

    @BeforeEach
    void storeAsTheFirstReleaseDid() {
        world.refresh(held);
        world.memories.replaceAll((view, memory) ->
                Json.read(Json.write(memory), ObjectNode.class).without("checked"));
        world.sent.clear();
    }

    @Test
    void eachViewGetsOneCommandAsSoonAsItsTriggerAllows() {
        for (int restarts = 0; restarts < 2; restarts++) {
            world.restart();
            world.pass(ofSeconds(5));
        }
        assertThat(world.sent).extracting(command -> command.name()).containsExactly(prompt);

        world.refresh(held);
        world.restart();
        world.refresh(held);
        assertThat(world.sent).extracting(command -> command.name()).containsExactly(prompt, held);
    }

    @Test
    void theAnswerOfAWorkerThatIsNotYetUpgradedDoesNotCount() {
        world.columns = null;
        world.restart();
        world.pass(ofSeconds(5));
        assertThat(world.sent).hasSize(1);

        world.columns = Map.of();
        for (String worker : List.of("upgraded", "another")) {
            world.scheduler.onHeartbeat(worker, List.of());
            world.pass(ofSeconds(5));
        }
        assertThat(world.sent).hasSize(2);
    }
}
