package io.lakeviews.engine.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.SparkLog;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.FileOptions;
import io.lakeviews.engine.files.Folder;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Shortcut;
import io.lakeviews.lake.ViewCommit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;

/** The one resolver from names to what lies in the lake: a Delta table, a view or a plain folder. */
public final class LakeTables {
    /** A relative path that could lead out of its table, however it is encoded. */
    private static final Pattern LEAVES_TABLE = Pattern.compile("(?i)^/|:|\\.\\.|%2[ef]");

    private static final Cache<TableState, Boolean> CONFINED =
            Caffeine.newBuilder().weakKeys().build();

    private record Seen(long version, String stamp) {}

    private static final Cache<Path, Seen> SEEN_BY_DELTA =
            Caffeine.newBuilder().maximumSize(100_000).build();

    private final Lake lake;
    private final LakePaths paths;
    private final DeltaTables tables;
    private final Landings landings;

    public LakeTables(Lake lake, LakePaths paths, DeltaTables tables, Landings landings) {
        this.lake = lake;
        this.paths = paths;
        this.tables = tables;
        this.landings = landings;
    }

    public Lake lake() {
        return lake;
    }

    public LakePaths paths() {
        return paths;
    }

    public Path location(TableName name) {
        return paths.confined(lake.followed(name), name.toString());
    }

    public Optional<TableState> delta(TableName name) {
        return tables.latest(location(name)).map(table -> confined(name, table));
    }

    /** A log may name files anywhere, as that of a shallow clone does. */
    private TableState confined(TableName name, TableState table) {
        if (CONFINED.getIfPresent(table) == null) {
            table.files().values().stream()
                    .filter(file -> !file.path().startsWith("part-")
                            || file.path().indexOf('/') >= 0
                            || file.path().indexOf('%') >= 0
                            || file.path().indexOf(':') >= 0)
                    .filter(file -> LEAVES_TABLE.matcher(file.path()).find())
                    .map(file -> file.location(table.root()).normalize())
                    // Delta Kernel puts the files of a table whose path has a space under that path's encoded form.
                    .filter(file ->
                            !file.startsWith(Places.of(table.root().toString().replace(" ", "%20"))))
                    .forEach(file -> paths.confined(file, "A file of " + name));
            CONFINED.put(table, true);
        }
        return table;
    }

    /** A plain folder is loaded first. */
    public SourceTable current(TableName name) {
        return find(name, folder -> landings.load(folder, false, null).table());
    }

    /** A plain folder as it was last loaded. */
    public SourceTable loaded(TableName name) {
        return find(name, landings::loaded);
    }

    /** Only the columns are certain. */
    public SourceTable describe(TableName name) {
        return find(name, landings::describe);
    }

    public SourceTable at(SourceTable latest, long version) {
        TableState state = tables.at(latest.state().root(), version);
        List<String> hidden = Arrays.stream(latest.state().metadata().schema().fieldNames())
                .filter(name -> latest.columns().getFieldIndex(name).isEmpty())
                .toList();
        return version == latest.state().version() ? latest : SourceTable.without(latest.name(), state, hidden);
    }

    /** See {@link DeltaTables#descendsFrom}. */
    public boolean descendsFrom(TableState table, TableVersion earlier) {
        return tables.descendsFrom(table, earlier);
    }

    public Folder plainFolder(TableName name) {
        Path location = location(name);
        if (!Files.isDirectory(location) || Files.exists(DeltaLogFiles.log(location))) {
            throw notFound(name);
        }
        return new Folder(
                name,
                location,
                FileOptions.forPlainFolder(location),
                ZoneOffset.UTC,
                lake.hidden(name, Lake.folderId(name)).resolve("landing"),
                false);
    }

    /** The view of that name; empty if the name is free. Throws if something else has it. */
    public Optional<TableState> viewAt(TableName name) {
        Optional<TableState> table = delta(name);
        if (table.filter(LakeTables::isView).isEmpty() || paths.isLinked(lake.table(name))) {
            checkCanCreate(name);
        }
        return table;
    }

    /** The same, but an ordinary Delta table will do. */
    public Optional<TableState> adoptable(TableName name) {
        checkWritableSchema(name);
        return delta(name).or(() -> viewAt(name));
    }

    public void checkCanCreate(TableName name) {
        checkWritableSchema(name);
        if (exists(name)) {
            throw new LakeviewsException(
                    CommonError.NAME_IS_A_TABLE, name + " is already a table. Drop it first, or choose another name.");
        }
        if (Disk.isFile(lake.table(name)) || Shortcut.isAt(lake.table(name))) {
            throw new LakeviewsException(
                    SqlError.ALREADY_EXISTS,
                    "A file or a shortcut lies where " + name + " would. Remove it, or choose another name.");
        }
    }

    public void checkWritableSchema(TableName name) {
        NameContext schema = NameContext.of(name);
        if (!Files.isDirectory(lake.schema(schema)) && !schema.schema().equals(NameContext.DEFAULT.schema())) {
            throw schemaNotFound(schema);
        }
        if (paths.isLinked(lake.table(name))) {
            throw new LakeviewsException(
                    SqlError.SOURCE_IS_READ_ONLY,
                    name
                            + " lies behind a shortcut, which is only read. Change it where it lives, or use DROP SHORTCUT.");
        }
    }

    public boolean exists(TableName name) {
        Path location = lake.followed(name);
        return !Disk.children(location).isEmpty() && !DeltaLogFiles.isUnfinished(location);
    }

    public List<TableName> tablesIn(NameContext schema) {
        return folders(paths.confined(lake.followed(lake.schema(schema)), schema.toString()))
                .map(table -> schema.resolve(List.of(table)))
                .filter(this::exists)
                .toList();
    }

    /** The names of those that can be a schema or a table. */
    public static Stream<String> folders(Path parent) {
        return Disk.children(parent).stream()
                .filter(Files::isDirectory)
                .map(folder -> folder.getFileName().toString().toLowerCase(Locale.ROOT))
                .filter(Identifiers::isValid);
    }

    public static boolean isView(TableState table) {
        return table.domains().containsKey(ViewCommit.DOMAIN);
    }

    /** The name by which delta-spark knows the table. */
    public static List<String> deltaName(SparkSession session, TableState table) {
        Seen now = new Seen(table.version(), table.stamp());
        Seen last = SEEN_BY_DELTA.asMap().put(table.root(), now);
        // The table may have been recreated or restored since Delta last read it.
        if (last == null
                || !(last.equals(now)
                        || DeltaLogFiles.stamp(table.root(), last.version()).equals(Optional.of(last.stamp())))) {
            SparkLog.forget(table.root());
        }
        return List.of("delta", table.root().toString());
    }

    /** The table at its version, through delta-spark. */
    public static LogicalPlan read(SparkSession session, SourceTable table) {
        LogicalPlan all = session.read()
                .format("delta")
                .option("versionAsOf", table.state().version())
                .load(deltaName(session, table.state()).get(1))
                .queryExecution()
                .analyzed();
        return Plans.project(
                all,
                Arrays.stream(table.columns().fieldNames())
                        .map(name -> Plans.output(all).get(all.schema().fieldIndex(name)))
                        .toList());
    }

    public static LakeviewsException notFound(TableName name) {
        return new LakeviewsException(
                CommonError.TABLE_NOT_FOUND,
                "There is no table or view " + name + ". Check the name, and the lakehouse and schema in use.");
    }

    public static LakeviewsException schemaNotFound(NameContext schema) {
        return new LakeviewsException(
                CommonError.SCHEMA_NOT_FOUND, "There is no schema " + schema + ". Create it with CREATE SCHEMA.");
    }

    private SourceTable find(TableName name, Function<Folder, SourceTable> plain) {
        return delta(name)
                .map(state -> SourceTable.without(name, state, List.of()))
                .orElseGet(() -> plain.apply(plainFolder(name)));
    }
}
