package io.lakeviews.engine.delta;

import io.lakeviews.engine.spark.Scala;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.Action$;
import org.apache.spark.sql.delta.actions.AddCDCFile;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.actions.RemoveFile;
import org.jspecify.annotations.Nullable;

/**
 * What one commit did.
 *
 * @param removed only path and deletion vector are certain
 */
public record LogEntry(
        String stamp,
        List<FileAction> added,
        List<FileAction> removed,
        List<DataFile> changeFiles,
        Optional<Metadata> metadata,
        Optional<Protocol> protocol,
        List<DomainMetadata> domains) {

    public record FileAction(DataFile file, boolean dataChange) {}

    public boolean changesData() {
        return Stream.concat(added.stream(), removed.stream()).anyMatch(FileAction::dataChange);
    }

    static LogEntry parse(String stamp, List<String> lines) {
        List<Action> actions = lines.stream()
                .filter(line -> !line.isBlank() && !line.startsWith("{\"commitInfo\""))
                .map(Action$.MODULE$::fromJson)
                .toList();
        return new LogEntry(
                stamp,
                only(actions, AddFile.class)
                        .map(add -> new FileAction(
                                new DataFile(
                                        add.path(),
                                        partition(add.partitionValues()),
                                        add.size(),
                                        add.modificationTime(),
                                        add.stats(),
                                        DeletionVectors.fromDelta(add.deletionVector())),
                                add.dataChange()))
                        .toList(),
                only(actions, RemoveFile.class)
                        .map(remove -> new FileAction(
                                new DataFile(
                                        remove.path(),
                                        Map.of(),
                                        0,
                                        0,
                                        null,
                                        DeletionVectors.fromDelta(remove.deletionVector())),
                                remove.dataChange()))
                        .toList(),
                only(actions, AddCDCFile.class)
                        .map(cdc ->
                                new DataFile(cdc.path(), partition(cdc.partitionValues()), cdc.size(), 0, null, null))
                        .toList(),
                only(actions, Metadata.class).findAny(),
                only(actions, Protocol.class).findAny(),
                only(actions, DomainMetadata.class).toList());
    }

    private static Map<String, @Nullable String> partition(scala.collection.@Nullable Map<String, String> values) {
        return values == null ? Map.of() : new LinkedHashMap<>(Scala.map(values));
    }

    private static <T> Stream<T> only(List<Action> actions, Class<T> type) {
        return actions.stream().filter(type::isInstance).map(type::cast);
    }
}
