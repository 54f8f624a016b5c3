package io.lakeviews.engine.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.spark.Plans;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;

/** The actions of one commit, spelled as Delta's protocol has them. Every write of ours goes through here. */
public final class Commit {
    private final Path table;
    private final Optional<TableState> base;
    private final long now = System.currentTimeMillis();
    private final String id = UUID.randomUUID().toString();
    private final List<ObjectNode> actions = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();
    private final Set<Path> folders = new HashSet<>();

    /** {@code operation} is what DESCRIBE HISTORY shows. */
    public Commit(Path table, Optional<TableState> base, String operation) {
        this.table = table;
        this.base = base;
        action("commitInfo")
                .put("timestamp", now)
                .put("operation", operation)
                .put("isBlindAppend", false)
                .put("engineInfo", "Lakeviews")
                .put("txnId", id)
                .putObject("operationParameters");
    }

    public Path table() {
        return table;
    }

    public Optional<TableState> base() {
        return base;
    }

    public long version() {
        return base.map(state -> state.version() + 1).orElse(0L);
    }

    /** The state that it will make of the table with this id. */
    public TableVersion result(String tableId) {
        return new TableVersion(tableId, version(), id);
    }

    /** Writes whichever of the two differs from the base. */
    public Commit describe(Metadata metadata, Protocol protocol) {
        if (!base.map(TableState::protocol).equals(Optional.of(protocol))) {
            lines.add(protocol.json());
        }
        if (!base.map(TableState::metadata).equals(Optional.of(metadata))) {
            lines.add(metadata.json());
        }
        return this;
    }

    public Commit change(FileChange change) {
        return files(change, true);
    }

    /** For a change that moves rows and alters none. */
    public Commit rearrange(FileChange change) {
        return files(change, false);
    }

    public Commit domain(String name, String configuration) {
        action("domainMetadata")
                .put("domain", name)
                .put("configuration", configuration)
                .put("removed", false);
        return this;
    }

    /** Those in which it names new files. */
    Set<Path> folders() {
        return folders;
    }

    List<String> lines() {
        return Stream.concat(actions.stream().map(ObjectNode::toString), lines.stream())
                .toList();
    }

    private Commit files(FileChange change, boolean dataChange) {
        for (DataFile file : change.removed()) {
            file("remove", file, dataChange).put("deletionTimestamp", now).put("extendedFileMetadata", true);
        }
        for (DataFile file : change.added()) {
            file("add", file, dataChange)
                    .put("modificationTime", file.modified())
                    .put("stats", file.stats());
        }
        change.changeFiles().forEach(file -> file("cdc", file, false));
        for (DataFile file : Plans.concat(change.added(), change.changeFiles())) {
            folders.add(requireNonNull(file.location(table).getParent()));
            if (file.deleted() != null) {
                folders.add(table);
            }
        }
        return this;
    }

    private ObjectNode file(String kind, DataFile file, boolean dataChange) {
        ObjectNode action =
                action(kind).put("path", file.path()).put("size", file.size()).put("dataChange", dataChange);
        ObjectNode partition = action.putObject("partitionValues");
        file.partition().forEach(partition::put);
        if (file.deleted() != null) {
            action.set("deletionVector", Json.read(Json.write(file.deleted()), JsonNode.class));
        }
        return action;
    }

    private ObjectNode action(String kind) {
        ObjectNode line = JsonNodeFactory.instance.objectNode();
        actions.add(line);
        return line.putObject(kind);
    }
}
