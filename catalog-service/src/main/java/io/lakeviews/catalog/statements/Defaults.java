package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.views.ViewDefinition;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The properties of workspaces and lakehouses. Thread-safe. */
@Singleton
class Defaults {
    record Scope(String name, Map<String, String> properties) {}

    private final CatalogStore store;
    private final Map<String, Map<String, String>> scopes = new ConcurrentHashMap<>();

    Defaults(CatalogStore store) {
        this.store = store;
        store.all(CatalogStore.Kind.DEFAULTS, Scope.class)
                .forEach(scope -> scopes.put(scope.name(), scope.properties()));
    }

    Map<String, String> of(String scope) {
        return scopes.getOrDefault(scope, Map.of());
    }

    void set(String scope, Map<String, String> properties) {
        scopes.put(scope, properties);
        store.put(CatalogStore.Kind.DEFAULTS, scope, new Scope(scope, properties));
    }

    /** The lakehouse's over the workspace's. */
    Map<String, String> inForce(NameContext context) {
        Map<String, String> properties = new TreeMap<>(of(Identifiers.quoted(context.workspace())));
        properties.putAll(of(context.lakehouseName()));
        return properties;
    }

    Map<String, String> inForce(ViewDefinition view) {
        Map<String, String> properties = inForce(NameContext.of(view.name()));
        properties.putAll(view.properties());
        return properties;
    }
}
