package io.lakeviews.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A folder that stands for a place elsewhere. Between local folders it is a symbolic link, which other engines follow
 * too. Object storage has no links, so with one end there it is a folder that holds this record.
 */
public record Shortcut(int format, String target) {
    private static final int FORMAT = 1;
    private static final String FILE = "_lakeviews_shortcut.json";

    public static void create(Path place, Path target) {
        if (Places.isRemote(place) || Places.isRemote(target)) {
            Disk.prepareFolder(place);
            ExclusiveLogStore.putIfAbsent(
                    place.resolve(FILE),
                    Json.write(new Shortcut(FORMAT, target.toString())).getBytes(UTF_8));
        } else {
            Disk.createFolder(requireNonNull(place.getParent()));
            Disk.unchecked(() -> Files.createSymbolicLink(place, target));
        }
    }

    public static boolean isAt(Path place) {
        return Files.isSymbolicLink(place) || Disk.isFile(place.resolve(FILE));
    }

    /** Empty for a symbolic link too: the file system follows that. */
    static Optional<Path> recordedAt(Path place) {
        return Optional.of(place.resolve(FILE))
                .filter(Disk::isFile)
                .map(file -> Places.of(Formats.read(
                                        Disk.unchecked(() -> Files.readString(file)), FORMAT, Shortcut.class, place)
                                .target())
                        .normalize());
    }
}
