package io.lakeviews.engine.delta;

import io.lakeviews.engine.spark.Scala;
import java.nio.file.Path;
import java.util.ArrayList;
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
 * @param commit see {@link CommitId}
 * @param removed only path and deletion vector are certain
 */
public record LogEntry(
        String stamp,
        String commit,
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

    /**
     * Applies the commit to a table's files, by their keys. A writer may add a file that is there, or remove one that is
     * not, so the actions alone do not say what changed.
     *
     * @return the files that really left and came with a change of data
     */
    public FileChange applyTo(Path table, Map<String, DataFile> files) {
        FileChange effect = new FileChange(new ArrayList<>(), new ArrayList<>(), changeFiles);
        for (FileAction remove : removed) {
            String key = remove.file().key(table);
            DataFile live = files.get(key);
            if (live != null && live.hasVectorOf(remove.file())) {
                files.remove(key);
                if (remove.dataChange()) {
                    effect.removed().add(live);
                }
            }
        }
        for (FileAction add : added) {
            DataFile replaced = files.put(add.file().key(table), add.file());
            if (add.dataChange()) {
                Optional.ofNullable(replaced).ifPresent(effect.removed()::add);
                effect.added().add(add.file());
            }
        }
        return effect;
    }

    static DataFile added(AddFile add) {
        return new DataFile(
                add.path(),
                partition(add.partitionValues()),
                add.size(),
                add.modificationTime(),
                add.stats(),
                DeletionVectors.fromDelta(add.deletionVector()));
    }

    static DataFile removed(RemoveFile remove) {
        return new DataFile(remove.path(), Map.of(), 0, 0, null, DeletionVectors.fromDelta(remove.deletionVector()));
    }

    static LogEntry parse(String stamp, List<String> lines) {
        List<Action> actions = lines.stream()
                .filter(line -> !line.isBlank() && !line.startsWith(CommitId.INFO))
                .map(Action$.MODULE$::fromJson)
                .toList();
        return new LogEntry(
                stamp,
                CommitId.of(lines.iterator()),
                only(actions, AddFile.class)
                        .map(add -> new FileAction(added(add), add.dataChange()))
                        .toList(),
                only(actions, RemoveFile.class)
                        .map(remove -> new FileAction(removed(remove), remove.dataChange()))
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
