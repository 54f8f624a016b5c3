package io.lakeviews.catalog.scheduling;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.lake.Lake;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.GraphPath;
import org.jgrapht.Graphs;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/** The views, what they read, and the last known state of each table and folder. */
final class ViewGraph {
    final Map<TableName, Node> views = new LinkedHashMap<>();
    private final Map<TableName, Node> folders = new HashMap<>();
    private final Map<String, SourceHead> heads = new HashMap<>();
    private final SetMultimap<String, Node> readers = LinkedHashMultimap.create();

    SourceHead head(String key) {
        return heads.getOrDefault(key, SourceHead.MISSING);
    }

    void setHead(String key, SourceHead head) {
        heads.put(key, head);
    }

    Set<Node> readers(String key) {
        return readers.get(key);
    }

    Stream<Node> readersOf(Node node) {
        return readers(node.spec.name().toString()).stream().filter(reader -> reader != node);
    }

    /** Where the readers stand of the tables that are maintained after a refresh of this one. */
    List<TableVersion> stillRead(TableName refreshed) {
        return Stream.of(refreshed, Lake.metricsTable(refreshed))
                .flatMap(table -> readers(table.toString()).stream()
                        .flatMap(reader -> reader.memory.outcome().stream())
                        .flatMap(outcome -> outcome.sources().stream())
                        .filter(source -> source.source().equals(table)))
                .map(SourceVersion::at)
                .distinct()
                .toList();
    }

    Stream<Node> nodes() {
        return Stream.concat(views.values().stream(), folders.values().stream());
    }

    /** The view or plain folder whose refresh gives the source its rows. */
    Optional<Node> producer(TableName source) {
        Node view = views.get(source);
        if (view != null && view.exists) {
            return Optional.of(view);
        }
        return head(source.toString()).kind() != SourceHead.Kind.FILES
                ? Optional.empty()
                : Optional.of(folders.computeIfAbsent(source, this::folder));
    }

    /** The key of the folder that the node loads, if it loads one. */
    static Optional<String> folderKey(Node node, ViewSpec spec) {
        return node.isFolder
                ? Optional.of(spec.name().toString())
                : Optional.ofNullable(spec.folder()).map(folder -> spec.folderKey());
    }

    /** Whether the source is a view or a plain folder, and so no base table. */
    boolean isDerived(TableName source) {
        return views.containsKey(source) || head(source.toString()).kind() == SourceHead.Kind.FILES;
    }

    /** Gives the node its definition, which may have a new name. */
    void install(Node node, ViewSpec spec) {
        unlink(node);
        views.remove(node.spec.name());
        node.spec = spec;
        node.digest = spec.digest();
        node.exists = true;
        views.put(spec.name(), node);
        link(node);
    }

    void link(Node node) {
        keys(node).forEach(key -> readers.put(key, node));
    }

    void unlink(Node node) {
        keys(node).forEach(key -> readers.remove(key, node));
    }

    /** Drops what is known of places that no view reads. */
    void prune(Set<String> watched) {
        folders.values().removeIf(folder -> {
            boolean unused = folder.queue.isEmpty()
                    && (!watched.contains(folder.spec.name().toString())
                            || head(folder.spec.name().toString()).kind() != SourceHead.Kind.FILES);
            if (unused) {
                unlink(folder);
            }
            return unused;
        });
    }

    /** Counts definitions on trial too, since they may yet succeed. */
    void checkNoCycle(TableName name, List<TableName> sources) {
        Graph<TableName, DefaultEdge> reads = new DefaultDirectedGraph<>(DefaultEdge.class);
        views.forEach((view, node) -> Stream.concat(
                        Stream.of(node.spec), node.queue.stream().map(Target::spec))
                .flatMap(spec -> spec.sources().stream())
                .forEach(source -> Graphs.addEdgeWithVertices(reads, view, source)));
        reads.addVertex(name);
        for (TableName source : sources) {
            reads.addVertex(source);
            GraphPath<TableName, DefaultEdge> back = BFSShortestPath.findPathBetween(reads, source, name);
            if (back != null) {
                throw new LakeviewsException(
                        ViewError.LINEAGE_CYCLE,
                        name + " cannot read "
                                + back.getVertexList().stream()
                                        .map(TableName::toString)
                                        .collect(joining(", which reads "))
                                + ": that is a cycle. Remove one of the references.");
            }
        }
    }

    private static Stream<String> keys(Node node) {
        return Stream.concat(
                node.spec.sources().stream().map(TableName::toString), folderKey(node, node.spec).stream());
    }

    private Node folder(TableName name) {
        String id = Lake.folderId(name);
        Node node = new Node(
                new ViewSpec(ViewDefinition.of(id, name, null), Map.of(), List.of(), null, List.of()),
                Memory.NONE,
                true);
        node.exists = true;
        link(node);
        return node;
    }
}
