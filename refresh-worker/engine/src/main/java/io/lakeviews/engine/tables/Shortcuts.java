package io.lakeviews.engine.tables;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.engine.ShortcutRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.files.FileFormat;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Shortcut;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates and drops shortcuts. */
public final class Shortcuts {
    private final LakeTables tables;

    public Shortcuts(LakeTables tables) {
        this.tables = tables;
    }

    public void apply(ShortcutRequest request) {
        String written = String.join(".", request.name());
        if (request.target() == null) {
            Optional<Path> link = places(request).filter(Shortcut::isAt).findFirst();
            if (link.isEmpty() && !request.lenient()) {
                throw new LakeviewsException(CommonError.TABLE_NOT_FOUND, "There is no shortcut " + written + ".");
            }
            link.ifPresent(Disk::delete);
            return;
        }
        Path target = tables.paths().shortcutTarget(request.target(), request.context());
        if (!Files.isDirectory(target)) {
            throw new LakeviewsException(ViewError.FOLDER_UNAVAILABLE, "There is no folder " + request.target() + ".");
        }
        List<Path> places = places(request).toList();
        Path link = isTable(target) ? places.get(0) : places.get(places.size() - 1);
        if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
            if (request.lenient()) {
                return;
            }
            throw new LakeviewsException(
                    SqlError.ALREADY_EXISTS, written + " exists. Drop it first, or choose another name.");
        }
        Path parent = requireNonNull(link.getParent());
        if (tables.paths().isLinked(parent) || link.startsWith(target)) {
            throw new LakeviewsException(
                    SqlError.SOURCE_IS_READ_ONLY,
                    "A shortcut cannot lie inside another shortcut, or inside its own target.");
        }
        Shortcut.create(tables.lake(), link, target);
    }

    /** What the name can mean: a folder under Files; or a table, and then a schema. */
    private Stream<Path> places(ShortcutRequest request) {
        List<String> name = request.name();
        if (name.size() == 1 && name.get(0).regionMatches(true, 0, "Files/", 0, "Files/".length())) {
            return Stream.of(tables.paths().inLake(name.get(0), request.context()));
        }
        Path table = tables.lake().table(request.context().resolve(name));
        return name.size() > 3
                ? Stream.of(table)
                : Stream.of(table, tables.lake().schema(request.context().resolveSchema(name)));
    }

    /** A table has a log, data files or partition folders at its top; a schema has only tables there. */
    private static boolean isTable(Path folder) {
        return Disk.children(folder).stream()
                .map(child -> child.getFileName().toString())
                .anyMatch(name -> name.equals("_delta_log")
                        || name.contains("=")
                        || FileFormat.of(name).isPresent());
    }
}
