package io.lakeviews.engine.tables;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.remote.RemoteStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where paths that users write lead, and whether they may lead there. */
public final class LakePaths {
    private static final Pattern ONELAKE = Pattern.compile(
            "(?i)(?:abfss?://(?<container>[^@/]+)@|https://)(?:[a-z0-9-]+-)?onelake\\.dfs\\.fabric\\.microsoft\\.com/(?<path>.+)");
    private static final Pattern IN_LAKEHOUSE =
            Pattern.compile("(?i)/?(?:lakehouse/default/)?(?<area>Files|Tables)(?:/(?<rest>.*))?");
    private static final Pattern IN_WORKSPACE =
            Pattern.compile("(?i)(?<workspace>[^/]+)/(?<lakehouse>[^/]+(?=\\.lakehouse/)|" + Lake.ID
                    + ")(?:\\.lakehouse)?/(?<rest>.*)");

    private final Lake lake;
    private final List<Path> outsideRoots;

    /** {@code outsideRoots} are the folders beside the lake that shortcuts may point into. */
    public LakePaths(Lake lake, List<Path> outsideRoots) {
        this.lake = lake;
        this.outsideRoots = outsideRoots;
    }

    /** A OneLake URI, or a path relative to the context's lakehouse. */
    public Path resolve(String written, NameContext context) {
        return confined(lake.followed(inLake(written, context)), written);
    }

    /** The same, where a shortcut would lie and not where it leads. */
    Path inLake(String written, NameContext context) {
        Matcher uri = ONELAKE.matcher(written);
        if (!uri.matches()) {
            return inLakehouse(written, written, context);
        }
        Matcher item = IN_WORKSPACE.matcher((uri.group("container") == null ? "" : uri.group("container") + "/")
                + uri.group("path").replace("%20", " "));
        if (!item.matches()) {
            throw outside(written);
        }
        return inLakehouse(
                written,
                item.group("rest"),
                new NameContext(
                        item.group("workspace").replace("%20", " "), item.group("lakehouse"), context.schema()));
    }

    /** The path as a view of {@code home} writes it: relative if it lies in that lakehouse, and otherwise as a URI. */
    public String portable(String written, NameContext context, NameContext home) {
        Path place = inLake(written, context);
        boolean uri = ONELAKE.matcher(written).matches();
        String slash = written.endsWith("/") ? "/" : "";
        if (place.startsWith(lake.lakehouse(home))) {
            return uri ? lake.lakehouse(home).relativize(place) + slash : written;
        }
        return uri
                ? written
                : "abfss://" + context.workspace().replace(" ", "%20") + "@onelake.dfs.fabric.microsoft.com/"
                        + context.lakehouse() + ".Lakehouse/"
                        + lake.lakehouse(context).relativize(place) + slash;
    }

    /** What a shortcut may point to: a place in the lake, or one under an allowed root. */
    public Path shortcutTarget(String written, NameContext context) {
        String place = written.replaceFirst("^file:(//)?", "");
        Optional<Path> remote = RemoteStore.parse(place).map(Path::normalize);
        // A OneLake URI means a path in the lake, unless the operator has allowed that very place.
        if (ONELAKE.matcher(place).matches()
                ? remote.filter(path -> outsideRoots.stream().anyMatch(path::startsWith))
                        .isPresent()
                : remote.isPresent()) {
            return confined(remote.orElseThrow(), written);
        }
        return place.startsWith("/") && !IN_LAKEHOUSE.matcher(place).matches()
                ? confined(Path.of(place).normalize(), written)
                : resolve(written, context);
    }

    /** Refuses a path that links lead out of the lake and the allowed roots. */
    public Path confined(Path path, String shown) {
        Path real = real(path);
        if (Stream.concat(Stream.of(lake.root()), outsideRoots.stream())
                .map(LakePaths::real)
                .noneMatch(real::startsWith)) {
            throw new LakeviewsException(
                    CommonError.PATH_OUTSIDE_LAKE,
                    shown + " leads outside the lake. The operator can allow a folder with mlv.shortcuts.roots.");
        }
        return path;
    }

    /** Whether the path is a shortcut, or lies under one. */
    public boolean isLinked(Path path) {
        return !path.startsWith(lake.root())
                || !lake.followed(path).equals(path)
                || !real(path).equals(real(lake.root()).resolve(lake.root().relativize(path)));
    }

    private Path inLakehouse(String written, String relative, NameContext context) {
        Matcher path = IN_LAKEHOUSE.matcher(relative);
        if (!path.matches()) {
            throw outside(written);
        }
        Path area = lake.lakehouse(context).resolve(path.group("area").equalsIgnoreCase("Files") ? "Files" : "Tables");
        Path resolved = area.resolve(requireNonNullElse(path.group("rest"), "")).normalize();
        if (!resolved.startsWith(area)) {
            throw outside(written);
        }
        return resolved;
    }

    /** With links followed, as far as the path exists. */
    private static Path real(Path path) {
        Path parent = path.getParent();
        return Places.isRemote(path) || Files.exists(path) || parent == null
                ? Disk.unchecked(path::toRealPath)
                : real(parent).resolve(path.getFileName());
    }

    private static LakeviewsException outside(String written) {
        return new LakeviewsException(
                CommonError.PATH_OUTSIDE_LAKE,
                "'" + written
                        + "' is not a path in the lake. Write Files/folder/ or abfss://<workspace>@onelake.dfs.fabric.microsoft.com/<lakehouse>.Lakehouse/Files/folder/.");
    }
}
