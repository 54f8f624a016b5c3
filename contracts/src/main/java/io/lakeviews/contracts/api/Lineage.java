package io.lakeviews.contracts.api;

import io.lakeviews.contracts.errors.Failure;
import java.util.List;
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
}
