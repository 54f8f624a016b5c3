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
    /** The target is an address. */
    private static final int ABSOLUTE = 1;
    /** The target is a path from the lake's root. */
    private static final int IN_LAKE = 2;

    private static final String FILE = "_lakeviews_shortcut.json";

    /** A target in the lake is stored without the lake's own address, so that a copy of the lake reads itself. */
    public static void create(Lake lake, Path place, Path target) {
        Optional<Path> inLake = lake.relative(target);
        if (Places.isRemote(place) || Places.isRemote(target)) {
            Shortcut record = inLake.map(path -> new Shortcut(IN_LAKE, path.toString()))
                    .orElse(new Shortcut(ABSOLUTE, target.toString()));
            Disk.prepareFolder(place);
            ExclusiveLogStore.putIfAbsent(
                    place.resolve(FILE), Json.write(record).getBytes(UTF_8));
        } else {
            Disk.createFolder(requireNonNull(place.getParent()));
            Disk.unchecked(() -> Files.createSymbolicLink(
                    place, inLake.map(path -> link(lake, place, path)).orElse(target)));
        }
    }

    public static boolean isAt(Path place) {
        return Files.isSymbolicLink(place) || isRecordedAt(place);
    }

    public static boolean isRecordedAt(Path place) {
        return Disk.isFile(place.resolve(FILE));
    }

    /** What a symbolic link at that place holds, for a path from the lake's root. */
    static Path link(Lake lake, Path place, Path target) {
        return requireNonNull(place.getParent()).relativize(lake.root()).resolve(target);
    }

    /** Empty for a symbolic link too: the file system follows that. */
    static Optional<Path> recordedAt(Lake lake, Path place) {
        return Optional.of(place)
                .filter(Shortcut::isRecordedAt)
                .map(folder -> Formats.read(
                        Disk.unchecked(() -> Files.readString(folder.resolve(FILE))), IN_LAKE, Shortcut.class, place))
                .map(record ->
                        record.format() == IN_LAKE ? lake.root().resolve(record.target()) : Places.of(record.target()))
                .map(Path::normalize);
    }
}
