package io.lakeviews.engine.refresh;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.HistoryUnavailableException;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.FileOptions;
import io.lakeviews.engine.files.Folder;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.plan.ViewCompiler;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.tables.LakeTables;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Finds the tables that a view reads, at the versions that it must read. */
public final class ViewSources {
    private final LakeTables lake;
    private final ViewCompiler compiler;
    private final Landings landings;

    /** {@code load} is what a file view's folder gave just now. */
    record Resolved(List<SourceTable> tables, List<SourceVersion> versions, Optional<Landings.Load> load) {}

    public ViewSources(LakeTables lake, ViewCompiler compiler, Landings landings) {
        this.lake = lake;
        this.compiler = compiler;
        this.landings = landings;
    }

    /** For planning alone: a folder is looked at and not loaded. */
    List<SourceTable> describe(
            ViewDefinition view, Map<String, String> properties, ViewHome home, Map<TableName, List<Column>> drafted) {
        if (view.fileOptions() != null) {
            return List.of(landings.describe(folder(view, properties, home)));
        }
        return compiler.sourceNames(view, properties).stream()
                .map(name -> drafted.containsKey(name) ? drafted(name, drafted.get(name)) : lake.describe(name))
                .toList();
    }

    Resolved resolve(RefreshCommand command, ViewDefinition view, ViewHome home, List<SourceVersion> recorded) {
        if (view.fileOptions() != null) {
            Landings.Load load = landings.load(
                    folder(view, command.properties(), home),
                    command.action() == RefreshCommand.Action.REBUILD,
                    command.changedFiles());
            return new Resolved(
                    List.of(load.table()),
                    List.of(new SourceVersion(view.name(), load.table().state().at(), Map.of())),
                    Optional.of(load));
        }
        List<SourceTable> tables = new ArrayList<>();
        List<SourceVersion> versions = new ArrayList<>();
        for (TableName name : compiler.sourceNames(view, command.properties())) {
            Optional<SourcePin> pin = command.pins().stream()
                    .filter(candidate -> candidate.source().equals(name))
                    .findAny();
            SourceTable table = pin.isPresent() ? lake.loaded(name) : lake.current(name);
            TableState latest = table.state();
            long wanted = Math.min(latest.version(), pin.map(SourcePin::version).orElse(Long.MAX_VALUE));
            // A view never moves back to an older source.
            long version = recorded.stream()
                    .map(SourceVersion::at)
                    .filter(at -> at.version() > wanted && lake.descendsFrom(latest, at))
                    .mapToLong(TableVersion::version)
                    .max()
                    .orElse(wanted);
            try {
                table = lake.at(table, version);
            } catch (HistoryUnavailableException e) {
                // The pin has expired from the log; the latest version is the only one left to read.
            }
            // The other views of this run may have read the old table, and a diamond would join the two.
            if (pin.isPresent()
                    && isOutdated(pin.get(), table.state())
                    && recorded.stream()
                            .anyMatch(old -> old.source().equals(name) && !lake.descendsFrom(latest, old.at()))) {
                throw new LakeviewsException(
                        SqlError.CONCURRENT_WRITE,
                        name + " was recreated or restored during this run. The next refresh reads it as it is now.");
            }
            if (pin.filter(SourcePin::awaitsRows).isPresent() && wasEmptied(table, recorded)) {
                throw new LakeviewsException(
                        ViewError.SOURCE_EMPTIED, name + " has lost all its rows, and is probably being loaded again.");
            }
            tables.add(table);
            versions.add(new SourceVersion(
                    name, table.state().at(), pin.map(SourcePin::baseVersions).orElse(Map.of())));
        }
        return new Resolved(tables, versions, Optional.empty());
    }

    private static boolean isOutdated(SourcePin pin, TableState read) {
        return pin.stamp() != null && !pin.stamp().equals(read.stamp());
    }

    private boolean wasEmptied(SourceTable source, List<SourceVersion> recorded) {
        TableState now = source.state();
        if (now.files().values().stream().anyMatch(file -> file.liveRows() > 0)) {
            return false;
        }
        try {
            return recorded.stream()
                    .filter(old -> old.source().equals(source.name()))
                    .map(SourceVersion::at)
                    .anyMatch(old -> !lake.descendsFrom(now, old)
                            || lake.at(source, old.version()).state().rows() > 0);
        } catch (HistoryUnavailableException e) {
            return true;
        }
    }

    /** The tables at the versions that a view recorded. */
    List<SourceTable> recorded(Progress progress, ViewHome home) {
        ViewDefinition view = progress.definition();
        return progress.outcome().sources().stream()
                .map(source -> {
                    SourceTable latest = view.fileOptions() == null
                            ? lake.loaded(source.source())
                            : landings.loaded(folder(view, progress.properties(), home));
                    if (!lake.descendsFrom(latest.state(), source.at())) {
                        throw new LakeviewsException(
                                CommonError.TABLE_NOT_FOUND,
                                source.source() + " is another table than at the last refresh.");
                    }
                    return lake.at(latest, source.at().version());
                })
                .toList();
    }

    private SourceTable drafted(TableName name, List<Column> columns) {
        if (columns.isEmpty()) {
            throw LakeTables.notFound(name);
        }
        StructType schema = DataTypes.createStructType(columns.stream()
                .map(column -> DataTypes.createStructField(column.name(), DataType.fromDDL(column.type()), true))
                .toList());
        return SourceTable.without(name, TableState.empty(lake.location(name), schema), List.of());
    }

    private static ZoneId zone(Map<String, String> properties) {
        return DateTimeUtils.getZoneId(
                Sessions.sparkSettings(properties).getOrDefault("spark.sql.session.timeZone", "UTC"));
    }

    Folder folder(ViewDefinition view, Map<String, String> properties, ViewHome home) {
        FileOptions options = FileOptions.of(requireNonNull(view.fileOptions()), properties);
        return new Folder(
                view.name(),
                lake.paths().resolve(options.path(), view.context()),
                options,
                zone(properties),
                home.landing(),
                true);
    }
}
