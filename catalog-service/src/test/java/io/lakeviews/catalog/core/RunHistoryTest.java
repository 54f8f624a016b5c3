package io.lakeviews.catalog.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.catalog.store.TestSettings;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunHistoryTest {
    private static final TableName OLD = TableName.parse("old");
    private static final TableName NEW = TableName.parse("new");

    private final CatalogStore store = TestSettings.on("").openStore();

    @Test
    void runsFollowARenameThoughTheyHaveNoIdAndAnotherViewTakesTheName() {
        record("released", OLD, null);
        record("before", OLD, "a");
        new RunHistory(store).follow(new Renamed("a", OLD, NEW));
        record("after", NEW, "a");
        record("successor", OLD, "b");
        store.flush();

        assertThat(runs(NEW)).containsExactlyInAnyOrder("released new", "before new", "after new");
        assertThat(runs(OLD)).containsExactly("successor old");
    }

    private void record(String run, TableName view, String viewId) {
        Run.Step step = new Run.Step(view, Run.Status.Completed, Instant.EPOCH, 0, null, null, List.of(), viewId);
        store.put(new Run(
                run,
                null,
                Run.Trigger.Change,
                null,
                null,
                Run.Status.Completed,
                Instant.EPOCH,
                null,
                List.of(step),
                null));
    }

    private List<String> runs(TableName view) {
        return new RunHistory(store)
                        .find(
                                new CatalogStore.RunFilter("", "", view.toString(), 10, 0),
                                List.of(view("a", NEW), view("b", OLD)))
                        .stream()
                        .map(run ->
                                run.runId() + " " + run.views().get(0).view().table())
                        .toList();
    }

    private static ViewSpec view(String id, TableName name) {
        return new ViewSpec(ViewDefinition.of(id, name, ""), Map.of(), List.of(), null, List.of());
    }
}
