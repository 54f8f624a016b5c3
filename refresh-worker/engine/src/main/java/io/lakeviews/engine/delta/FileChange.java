package io.lakeviews.engine.delta;

import static java.util.stream.Collectors.toSet;

import io.lakeviews.engine.spark.Plans;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Files that leave and join a table. A file that gets a new deletion vector does both. */
public record FileChange(List<DataFile> removed, List<DataFile> added, List<DataFile> changeFiles) {
    public static final FileChange NONE = new FileChange(List.of(), List.of(), List.of());

    public static FileChange replacing(Collection<DataFile> removed, List<DataFile> added) {
        return new FileChange(List.copyOf(removed), added, List.of());
    }

    public FileChange plus(FileChange other) {
        return new FileChange(
                Plans.concat(removed, other.removed),
                Plans.concat(added, other.added),
                Plans.concat(changeFiles, other.changeFiles));
    }

    public boolean isEmpty() {
        return removed.isEmpty() && added.isEmpty();
    }

    public List<DataFile> applyTo(Collection<DataFile> files) {
        Set<String> gone = removed.stream().map(DataFile::path).collect(toSet());
        return Stream.concat(files.stream().filter(file -> !gone.contains(file.path())), added.stream())
                .toList();
    }
}
