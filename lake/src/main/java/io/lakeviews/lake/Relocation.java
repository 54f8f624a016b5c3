package io.lakeviews.lake;

import io.lakeviews.contracts.json.Json;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a lake on a disk be copied or moved: what named a place in it by its former path then means the place here. */
public final class Relocation {
    private static final int FORMAT = 1;
    private static final String FILE = ".lakeviews-root.json";
    private static final Pattern IN_A_LAKE = Pattern.compile(
            "(?is)(?<root>.*?)/(?<rest>[^/]+/(?:[^/]+\\.lakehouse|" + Lake.ID + ")/(?:Tables|Files)(?:/.*)?)");

    /** Where the lake lay when its links were last looked at. */
    record Root(int format, String path) {}

    private final Lake lake;
    private final List<Path> outsideRoots;

    /** {@code outsideRoots} are the folders beside the lake that shortcuts may point into. */
    public Relocation(Lake lake, List<Path> outsideRoots) {
        this.lake = lake;
        this.outsideRoots = outsideRoots;
    }

    /** For a path that was in the lake when it was stored, unless it is in object storage. */
    public static Path here(Lake lake, Path stored) {
        Matcher parts = IN_A_LAKE.matcher(stored.toString());
        return Places.isRemote(lake.root())
                        || Places.isRemote(stored)
                        || !parts.matches()
                        || stored.startsWith(lake.root())
                ? stored
                : lake.root().resolve(parts.group("rest"));
    }

    /** Makes the absolute links within the lake relative. It walks the lake only when that is at a new path. */
    public void mendLinks() throws IOException {
        if (Places.isRemote(lake.root())) {
            return;
        }
        Path file = lake.root().resolve(FILE);
        Optional<Path> former = Files.exists(file)
                ? Optional.of(Path.of(Formats.read(Files.readString(file), FORMAT, Root.class, file)
                        .path()))
                : Optional.empty();
        if (former.equals(Optional.of(lake.root()))) {
            return;
        }
        for (Path workspace : Disk.children(lake.root())) {
            Files.walkFileTree(workspace, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path place, BasicFileAttributes kind) throws IOException {
                    if (kind.isSymbolicLink()) {
                        mend(place, former);
                    }
                    return FileVisitResult.CONTINUE;
                }

                /** Such as lost+found, or a file that another process has just deleted. */
                @Override
                public FileVisitResult visitFileFailed(Path place, IOException unreadable) {
                    return FileVisitResult.CONTINUE;
                }
            });
        }
        if (Files.isWritable(lake.root())) {
            replace(
                    file,
                    Files.writeString(
                            beside(file),
                            Json.write(new Root(FORMAT, lake.root().toString()))));
        }
    }

    private void mend(Path link, Optional<Path> former) throws IOException {
        Path target = Files.readSymbolicLink(link);
        Optional<Path> inLake = !target.isAbsolute()
                ? Optional.empty()
                : lake.relative(target)
                        .or(() -> former.or(() -> copiedFrom(link, target))
                                .filter(target::startsWith)
                                .map(root -> root.relativize(target)));
        if (inLake.isPresent()) {
            replace(link, Files.createSymbolicLink(beside(link), Shortcut.link(lake, link, inLake.get())));
        }
    }

    /**
     * The first release did not record the lake's path. A link into another lake was copied from there if that lake has
     * the same link, or if no shortcut may lead there and the lake has gone.
     */
    private Optional<Path> copiedFrom(Path link, Path target) {
        Matcher parts = IN_A_LAKE.matcher(target.toString());
        if (!parts.matches()) {
            return Optional.empty();
        }
        Path other = Path.of(parts.group("root") + "/");
        Path twin = other.resolve(lake.root().relativize(link));
        boolean copied = Files.isSymbolicLink(twin)
                && twin.resolveSibling(Disk.unchecked(() -> Files.readSymbolicLink(twin)))
                        .normalize()
                        .equals(target);
        boolean moved = !Files.exists(other) && outsideRoots.stream().noneMatch(target::startsWith);
        return copied || moved ? Optional.of(other) : Optional.empty();
    }

    private static Path beside(Path place) {
        return place.resolveSibling(".new-" + UUID.randomUUID());
    }

    /** At once, since other workers may be doing the same. */
    private static void replace(Path place, Path fresh) throws IOException {
        Files.move(fresh, place, StandardCopyOption.ATOMIC_MOVE);
    }
}
