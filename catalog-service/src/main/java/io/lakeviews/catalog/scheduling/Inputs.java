package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.SourcePin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a refresh would read.
 *
 * @param seen equal for two refreshes that read the same
 * @param boundaries the upstream views that are read as they stand
 */
record Inputs(Map<String, String> seen, List<SourcePin> pins, List<TableName> boundaries) {
    static final Inputs NONE = new Inputs(Map.of(), List.of(), List.of());
    static final String DEFINITION = "definition";
    private static final long LATEST = Long.MAX_VALUE;

    static String token(SourceHead head) {
        return head.kind() + ":" + head.version() + ":" + head.stamp();
    }

    /** The folder's state that a token stands for, if it stands for one. */
    static Optional<SourceHead> folderHead(String token) {
        SourceHead head = new SourceHead(SourceHead.Kind.FILES, -1, token.substring(token.lastIndexOf(':') + 1));
        return Optional.of(head).filter(parsed -> token(parsed).equals(token));
    }

    static SourcePin pin(TableName view, RefreshOutcome outcome, boolean awaitsRows) {
        Map<String, Long> bases = new TreeMap<>();
        outcome.sources()
                .forEach(source -> bases.putAll(
                        source.baseVersions().isEmpty()
                                ? Map.of(source.source().toString(), source.at().version())
                                : source.baseVersions()));
        return new SourcePin(view, outcome.view().version(), bases, null, awaitsRows);
    }

    /** As they are now. */
    static Inputs of(ViewGraph graph, Triggers triggers, Node node) {
        return of(graph, triggers, node, null, false);
    }

    /** As the target fixed them. {@code awaitsRows} makes the refresh stop at a source that has been emptied. */
    static Inputs of(ViewGraph graph, Triggers triggers, Node node, @Nullable Target target, boolean awaitsRows) {
        ViewSpec spec = target == null ? node.spec : target.spec();
        Inputs inputs = new Inputs(new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
        inputs.seen().put(DEFINITION, (target == null || target.candidate == null) ? node.digest : spec.digest());
        ViewGraph.folderKey(node, spec).ifPresent(key -> inputs.seen().put(key, token(graph.head(key))));
        for (TableName source : spec.sources()) {
            String key = source.toString();
            Optional<Node> parent = graph.producer(source);
            Optional<RefreshOutcome> made = Optional.ofNullable(target)
                    .map(own -> own.upstream.get(source))
                    .flatMap(upstream -> upstream.outcome);
            Optional<RefreshOutcome> outcome = parent.flatMap(producer -> made.or(
                            () -> Optional.ofNullable(target).map(own -> own.taken.get(source)))
                    .or(producer.memory::outcome));
            SourceHead head = target == null ? graph.head(key) : target.heads.getOrDefault(key, graph.head(key));
            inputs.seen()
                    .put(key, outcome.map(result -> result.view().toString()).orElse(token(head)));
            if (outcome.isPresent()) {
                // Files are reloaded as tables are. Any other view is empty because its query says so.
                boolean loaded = parent.flatMap(producer -> ViewGraph.folderKey(producer, producer.spec))
                        .isPresent();
                inputs.pins().add(pin(source, outcome.get(), awaitsRows && loaded));
            } else if (head.kind() == SourceHead.Kind.DELTA) {
                inputs.pins().add(new SourcePin(source, head.version(), Map.of(), head.stamp(), awaitsRows));
            } else if (awaitsRows && parent.isEmpty() && head.kind() == SourceHead.Kind.MISSING) {
                // By the time that the worker looks, a dropped table may be back and still empty.
                inputs.pins().add(new SourcePin(source, LATEST, Map.of(), null, true));
            }
            if (target != null
                    && made.isEmpty()
                    && parent.filter(producer -> !target.taken.containsKey(source) || triggers.isBoundary(producer))
                            .isPresent()) {
                inputs.boundaries().add(source);
            }
        }
        return inputs;
    }
}
