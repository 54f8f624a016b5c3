package io.lakeviews.contracts.api;

import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.names.Scope;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Views and what they read. */
public record Lineage(List<Node> nodes, List<Edge> edges) {
    /** {@code kind} is table, view, folder or shortcut. Only a view has a state. */
    public record Node(
            String name,
            String kind,
            ViewStatus.@Nullable State state,
            @Nullable Failure failure) {}

    public record Edge(String from, String to) {}

    /** The views in the scope, and what they read. */
    public Lineage within(Scope scope) {
        List<Edge> kept = edges.stream()
                .filter(edge -> edge.to().startsWith(scope.prefix()))
                .toList();
        Set<String> read = kept.stream().map(Edge::from).collect(Collectors.toSet());
        return new Lineage(
                nodes.stream()
                        .filter(node -> node.name().startsWith(scope.prefix()) || read.contains(node.name()))
                        .toList(),
                kept);
    }
}
