package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.core.InheritedProperties;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.views.ViewDefinition;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The properties of workspaces and lakehouses. Thread-safe. */
@Singleton
class Defaults implements InheritedProperties {
    record Scope(String name, Map<String, String> properties) {}

    private final CatalogStore store;
    private final Map<String, Map<String, String>> scopes = new ConcurrentHashMap<>();

    Defaults(CatalogStore store) {
        this.store = store;
        store.all(CatalogStore.Kind.DEFAULTS, Scope.class)
                .forEach(scope -> scopes.put(scope.name(), scope.properties()));
    }

    /** The key of the workspace or lakehouse that the statement names, or else of the one in use. */
    static String scope(ViewSqlParser.AlterDefaultsContext alter, NameContext context) {
        List<String> rest =
                alter.WORKSPACE() == null ? List.of(context.schema()) : List.of(context.lakehouse(), context.schema());
        NameContext inside = alter.name() == null
                ? context
                : context.resolveSchema(Stream.concat(Syntax.parts(alter.name()).stream(), rest.stream())
                        .toList());
        return alter.WORKSPACE() == null ? inside.lakehouseName() : Identifiers.quoted(inside.workspace());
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
        return inForce(context, Map.of());
    }

    /** As they would be if the {@code planned} scopes had those properties. */
    Map<String, String> inForce(NameContext context, Map<String, Map<String, String>> planned) {
        Map<String, String> properties = new TreeMap<>();
        for (String scope : List.of(Identifiers.quoted(context.workspace()), context.lakehouseName())) {
            properties.putAll(planned.getOrDefault(scope, of(scope)));
        }
        return properties;
    }

    @Override
    public Map<String, String> inForce(ViewDefinition view) {
        return inForce(view, Map.of());
    }

    Map<String, String> inForce(ViewDefinition view, Map<String, Map<String, String>> planned) {
        Map<String, String> properties = inForce(NameContext.of(view.name()), planned);
        properties.putAll(view.properties());
        return properties;
    }
}
