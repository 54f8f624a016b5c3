package io.lakeviews.catalog.core;

import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.names.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds a view's runs by its id, and shows them under the name that it has now. Thread-safe. */
final class RunHistory {
    /** The first release recorded no ids in its runs, so this tells whose runs those under a name were. */
    record FirstName(TableName name, String viewId) {}

    private final CatalogStore store;
    private final Map<TableName, String> firstNames = new ConcurrentHashMap<>();

    RunHistory(CatalogStore store) {
        this.store = store;
        store.all(CatalogStore.Kind.FIRST_NAME, FirstName.class)
                .forEach(first -> firstNames.put(first.name(), first.viewId()));
    }

    void follow(Renamed rename) {
        if (!firstNames.containsValue(rename.viewId())
                && firstNames.putIfAbsent(rename.from(), rename.viewId()) == null) {
            store.put(CatalogStore.Kind.FIRST_NAME, rename.viewId(), new FirstName(rename.from(), rename.viewId()));
        }
    }

    /** A name that no view has now finds the runs that were recorded under it. */
    List<Run> find(CatalogStore.RunFilter filter, List<ViewSpec> views) {
        List<Run> runs = views.stream()
                .filter(view -> view.name().toString().equals(filter.view()))
                .findAny()
                .map(view -> store.runsOf(view.id(), firstName(view), filter))
                .orElseGet(() -> store.runs(filter));
        return shown(runs, views);
    }

    List<Run> shown(List<Run> runs, List<ViewSpec> views) {
        Map<String, TableName> names = new HashMap<>();
        views.forEach(view -> names.put(view.id(), view.name()));
        return runs.stream()
                .map(run -> run.withSteps(run.views().stream()
                        .map(step -> Optional.ofNullable(step.viewId())
                                .or(() -> Optional.ofNullable(firstNames.get(step.view())))
                                .map(names::get)
                                .map(step::named)
                                .orElse(step))
                        .toList()))
                .toList();
    }

    /** Null if its name was first another view's. */
    private @Nullable TableName firstName(ViewSpec view) {
        return firstNames.entrySet().stream()
                .filter(first -> first.getValue().equals(view.id()))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(firstNames.containsKey(view.name()) ? null : view.name());
    }
}
