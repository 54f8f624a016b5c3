package io.lakeviews.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.lake.remote.RemotePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps names to paths in OneLake's layout. Names ignore case, so a folder is found however it is spelled. */
public final class Lake {
    /** Fabric's id of a workspace or a lakehouse. */
    public static final String ID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    public static final String METRICS_TABLE = "sys_dq_metrics";

    private static final Pattern IS_ID = Pattern.compile(ID);
    private static final String HIDDEN = "_lakeviews";
    private static final String FOLDER_ID = "folder-";
    private static final String SUFFIX = ".Lakehouse";

    /** The names of a workspace, a lakehouse, and Tables or Files. */
    private static final int AREA_DEPTH = 3;

    /** In object storage each step of a name would otherwise cost two requests. */
    private static final Cache<Path, String> SPELLINGS = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    private final Path root;

    public Lake(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    /** The id under which a plain folder under Tables is loaded. */
    public static String folderId(TableName name) {
        return FOLDER_ID + UUID.nameUUIDFromBytes(name.toString().getBytes(UTF_8));
    }

    /** The table in which the refreshes of that view are recorded. */
    public static TableName metricsTable(TableName view) {
        return new TableName(view.workspace(), view.lakehouse(), "dbo", METRICS_TABLE);
    }

    public Path root() {
        return root;
    }

    /** The way from the root to a place in the lake. The root may itself be reached through a link. */
    Optional<Path> relative(Path place) {
        return Stream.of(root, Files.exists(root) ? Disk.unchecked(root::toRealPath) : root)
                .filter(place::startsWith)
                .findFirst()
                .map(start -> start.relativize(place));
    }

    /** A lakehouse that is named by its id has no suffix, as on OneLake. */
    public Path lakehouse(NameContext context) {
        Path workspace = child(root, context.workspace());
        return IS_ID.matcher(context.lakehouse()).matches() && Files.isDirectory(workspace.resolve(context.lakehouse()))
                ? workspace.resolve(context.lakehouse())
                : child(workspace, context.lakehouse() + SUFFIX);
    }

    public Path schema(NameContext context) {
        return child(child(lakehouse(context), "Tables"), context.schema());
    }

    /** Where the table is, or would be created. It may be a shortcut. */
    public Path table(TableName name) {
        return child(schema(NameContext.of(name)), name.table());
    }

    /** Where the table's files are. */
    public Path followed(TableName name) {
        Path table = child(followed(schema(NameContext.of(name))), name.table());
        return Shortcut.recordedAt(this, table).orElse(table);
    }

    /** The place behind the first recorded shortcut on the way to this one, if there is any. */
    public Path followed(Path place) {
        for (int depth = root.getNameCount() + AREA_DEPTH + 1;
                place.startsWith(root) && depth <= place.getNameCount();
                depth++) {
            Path step = place.getRoot().resolve(place.subpath(0, depth));
            Optional<Path> target = Shortcut.recordedAt(this, step);
            if (target.isPresent()) {
                return target.get().resolve(step.relativize(place));
            }
        }
        return place;
    }

    /** The folder that holds the hidden tables of one view or plain folder. OneLake takes it only under Files. */
    public Path hidden(TableName owner, String id) {
        return hiddenIn(lakehouse(NameContext.of(owner))).resolve(Identifiers.checked(id));
    }

    /** The hidden folders of all plain folders that were ever read. OneLake lists no workspaces, so one is named. */
    public List<Path> folderCopies(String workspace) {
        return lakehouseFolders(workspace)
                .flatMap(house -> Disk.children(hiddenIn(house)).stream())
                .filter(folder -> name(folder).startsWith(FOLDER_ID))
                .toList();
    }

    /** The default lakehouse counts even before anything is stored in it. */
    public boolean has(NameContext lakehouse) {
        return lakehouse.lakehouseName().equals(NameContext.DEFAULT.lakehouseName())
                || Files.isDirectory(lakehouse(lakehouse));
    }

    /** Each with the default schema. OneLake lists no workspaces, so one is named. */
    public List<NameContext> lakehouses(String workspace) {
        return lakehouseFolders(workspace).map(Lake::context).toList();
    }

    /** The folders under Tables that are no shortcuts, in the same lakehouses. */
    public List<TableName> tables(String workspace) {
        return lakehouseFolders(workspace)
                .flatMap(house -> folders(child(house, "Tables"))
                        .flatMap(schema -> folders(schema)
                                .map(table -> context(house).resolve(List.of(name(schema), name(table))))))
                .toList();
    }

    private Stream<Path> lakehouseFolders(String workspace) {
        return Stream.concat(folders(root), Stream.of(child(root, workspace)))
                .distinct()
                .flatMap(Lake::folders);
    }

    private static NameContext context(Path lakehouse) {
        return NameContext.of(
                name(requireNonNull(lakehouse.getParent())),
                name(lakehouse).replaceFirst("(?i)\\" + SUFFIX + "$", ""),
                null);
    }

    private Path hiddenIn(Path lakehouse) {
        return lakehouse.resolve(
                root instanceof RemotePath remote && remote.store().isOneLake() ? "Files/" + HIDDEN : HIDDEN);
    }

    private static Stream<Path> folders(Path parent) {
        return Disk.children(parent).stream()
                .filter(child -> Files.isDirectory(child) && Identifiers.isValid(name(child)) && !Shortcut.isAt(child));
    }

    private static String name(Path folder) {
        return folder.getFileName().toString();
    }

    private static Path child(Path parent, String name) {
        Path exact = parent.resolve(name);
        String spelled =
                Places.isRemote(parent) ? SPELLINGS.get(exact, key -> spelling(parent, name)) : spelling(parent, name);
        return spelled == null ? exact : parent.resolve(spelled);
    }

    private static @Nullable String spelling(Path parent, String name) {
        return Files.exists(parent.resolve(name))
                ? name
                : Disk.children(parent).stream()
                        .map(Lake::name)
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(null);
    }
}
