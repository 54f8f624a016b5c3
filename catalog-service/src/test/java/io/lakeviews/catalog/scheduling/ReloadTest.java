package io.lakeviews.catalog.scheduling;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus.State;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.SourcePin;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A table that is emptied and loaded again, below a chain and a diamond. */
class ReloadTest {
    private final Simulation world = new Simulation(0);
    private final TableName table = world.table("t");
    private final TableName other = world.table("other");
    private final TableName silver = built("silver", table, other);
    private final TableName gold = built("gold", silver);
    private final TableName diamond = built("diamond", gold, other);
    private final List<TableName> views = List.of(silver, gold, diamond);

    @Test
    void viewsWaitAsStaleUntilTheTableHasRows() {
        world.truncate(table);
        world.pass(ofMinutes(1));
        world.change(other);
        world.pass(ofMinutes(1));
        int commands = world.sent.size();
        world.restart();
        world.pass(ofMinutes(1));

        assertThat(world.sent).hasSize(commands);
        assertThat(views).allSatisfy(view -> {
            Freshness freshness = world.scheduler.freshness(view);
            assertThat(freshness.state()).isEqualTo(State.Stale);
            assertThat(freshness.lag()).isEqualTo(ofMinutes(3));
            assertThat(freshness.cause()).contains(table + " has lost all its rows");
        });

        world.change(table);
        world.pass(ofSeconds(1));
        assertAllFreshAt(3);
        assertNoneReadTheEmptyTable();
        assertThat(world.steps).noneMatch(step -> step.status() == Run.Status.Failed);
    }

    @Test
    void aReloadThatIsAlreadyCommittedIsTakenAtOnce() {
        world.truncate(table);
        world.scheduler.advance();
        world.change(table);
        world.pass(ofSeconds(1));

        assertAllFreshAt(3);
        assertNoneReadTheEmptyTable();
    }

    @Test
    void theWaitEndsOnceForTheWholeChainHoweverBusyTheOtherSource() {
        world.truncate(table);
        for (int minutes = 0; minutes < 10; minutes++) {
            world.change(other);
            world.pass(ofMinutes(1));
        }
        assertNoneReadTheEmptyTable();
        world.pass(ofSeconds(2));

        assertAllFreshAt(2);
    }

    @Test
    void aTableThatWasEmptiedLongAgoIsNotWaitedFor() {
        world.scheduler.triggers().paused().add("default.main");
        world.truncate(table);
        world.pass(Simulation.GRACE);
        world.scheduler.triggers().paused().clear();
        world.pass(ofSeconds(2));

        assertAllFreshAt(2);
    }

    @Test
    void aRequestDoesNotWaitAndTheReadersFollowIt() {
        world.truncate(table);
        world.pass(ofSeconds(1));
        world.refresh(silver);

        assertAllFreshAt(2);
    }

    @Test
    void aDroppedTableIsAwaitedInCaseItIsBackBeforeTheWorkerLooks() {
        world.scheduler.observe(table.toString(), SourceHead.MISSING, null);
        world.scheduler.advance();

        assertThat(world.lastCommands.get(silver).pins())
                .filteredOn(pin -> pin.source().equals(table))
                .singleElement()
                .matches(SourcePin::awaitsRows);
    }

    private TableName built(String name, TableName... sources) {
        TableName view = world.view(name, ofMillis(100), Map.of(), List.of(sources));
        world.pass(ofSeconds(1));
        return view;
    }

    private void assertAllFreshAt(long version) {
        assertThat(world.inconsistent).isEmpty();
        assertThat(views).allSatisfy(view -> {
            assertThat(world.scheduler.freshness(view).state()).isEqualTo(State.Fresh);
            assertThat(world.versions.get(view))
                    .last()
                    .satisfies(bases -> assertThat(bases).containsEntry(table.toString(), version));
        });
    }

    private void assertNoneReadTheEmptyTable() {
        assertThat(views)
                .allSatisfy(view ->
                        assertThat(world.versions.get(view)).noneMatch(bases -> bases.get(table.toString()) == 2));
    }
}
