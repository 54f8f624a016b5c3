package io.lakeviews.catalog.core;

import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.refresh.RefreshCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The drops and renames that were asked for. They are stored first, so that they are finished even after a crash. */
final class Intents {
    /** {@code dependants} are rewritten for the new name. */
    record Intent(
            ViewSpec view,
            RefreshCommand.Action action,
            @Nullable ViewSpec renamed,
            List<ViewSpec> dependants) {}

    private final CatalogStore store;
    private final Scheduler scheduler;
    private final RequestedViews requested;
    private final OpenRuns runs;
    private final Map<String, Intent> open = new HashMap<>();

    Intents(CatalogStore store, Scheduler scheduler, RequestedViews requested, OpenRuns runs) {
        this.store = store;
        this.scheduler = scheduler;
        this.requested = requested;
        this.runs = runs;
    }

    /** It waits for the database, and is the one method that needs no lock. */
    void record(Intent intent) {
        store.put(CatalogStore.Kind.INTENT, intent.view().id(), intent);
        store.flush();
    }

    void resume() {
        store.all(CatalogStore.Kind.INTENT, Intent.class).forEach(this::submit);
    }

    Catalog.Started submit(Intent intent) {
        String id = UUID.randomUUID().toString();
        String viewId = intent.view().id();
        try {
            scheduler.submit(id, requested.named(intent.view().name()).name(), intent.action(), intent.renamed());
        } catch (LakeviewsException e) {
            store.delete(CatalogStore.Kind.INTENT, viewId);
            return new Catalog.Started(id, CompletableFuture.failedFuture(e));
        }
        open.put(viewId, intent);
        return new Catalog.Started(
                id, runs.open(id, Run.Trigger.Definition, null, null).whenComplete((run, failure) -> {
                    store.delete(CatalogStore.Kind.INTENT, viewId);
                    store.flush();
                }));
    }

    /** Forgets those that have taken effect, and hands over their rewritten dependants. */
    void finish(Consumer<ViewSpec> rewritten) {
        open.values().removeIf(intent -> {
            boolean done = scheduler.view(intent.view().name()).isEmpty();
            intent.dependants().stream()
                    .filter(view -> done && scheduler.view(view.name()).isPresent())
                    .forEach(rewritten);
            return done;
        });
    }
}
