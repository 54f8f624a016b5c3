package io.lakeviews.engine.statements;

import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.refresh.EngineParts;
import io.lakeviews.engine.refresh.Progress;
import io.lakeviews.engine.refresh.ViewHome;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.tables.LakeTables;
import io.lakeviews.engine.write.Manifests;
import io.lakeviews.engine.write.Stored;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** From the lake's names to what delta-spark can read or write, with the refusals that go with each use. */
public record DeltaNames(EngineParts parts, Landings landings, SparkSession session) {
    private static final String QUARANTINE = "$quarantine";
    private static final String FILES = "$files";
    private static final int FEW_FILES = 50;
    private static final long FEW_BYTES = 1 << 20;

    /** Empty for a Delta table, which delta-spark reads by its {@link #readable} name. */
    public Optional<LogicalPlan> rowsOfOther(TableName name) {
        return hidden(name)
                .or(() -> Optional.of(parts.lake().current(name))
                        .filter(table -> table.columns().length()
                                < table.state().metadata().schema().length())
                        .map(table -> LakeTables.read(session, table)));
    }

    /** The rows of a small table, which cost less to read than delta-spark takes to learn of a new commit. */
    Optional<LogicalPlan> rowsIfFew(TableName name) {
        long limit =
                Long.parseLong(EngineSetting.DIRECT_ROWS.in(parts.sessions().operatorSettings()));
        return parts.lake()
                .delta(name)
                .filter(table -> table.files().size() < FEW_FILES
                        && table.files().values().stream()
                                        .mapToLong(DataFile::physicalRows)
                                        .sum()
                                < limit
                        && table.files().values().stream()
                                        .mapToLong(DataFile::size)
                                        .sum()
                                < FEW_BYTES
                        // Metadata stands for what only Spark's own reader does, such as padding a CHAR.
                        && table.metadata().schema().length() > 0
                        && Arrays.stream(table.metadata().schema().fields())
                                .allMatch(field -> field.metadata().isEmpty()))
                .map(table -> {
                    List<Attribute> columns =
                            Plans.columns(table.metadata().schema().asNullable());
                    try (Runner runner = new Runner(parts.sessions(), Map.of())) {
                        return Plans.local(
                                columns,
                                runner.collect(Stored.of(new Stored.Table(
                                                table.layout(),
                                                List.copyOf(table.files().values())))
                                        .scan(parts.scanner(), columns, columns, Lookup.EVERYTHING)));
                    }
                });
    }

    public static boolean isHidden(TableName name) {
        return suffix(name).isPresent();
    }

    public List<String> readable(TableName name) {
        return LakeTables.deltaName(session, parts.lake().current(name).state());
    }

    /** For work that leaves the rows as they are, so a view will do. */
    List<String> own(TableName name) {
        Optional<TableState> table = parts.lake().delta(name);
        if (table.isEmpty()) {
            throw parts.lake().exists(name)
                    ? new LakeviewsException(
                            SqlError.SOURCE_IS_READ_ONLY,
                            name
                                    + " is a folder of plain files. Change the files, or copy it with CREATE TABLE ... AS SELECT.")
                    : LakeTables.notFound(name);
        }
        parts.lake().checkWritableSchema(name);
        return LakeTables.deltaName(session, table.get());
    }

    public List<String> writable(TableName name) {
        LakeCommands.checkNotView(parts.lake(), name);
        return own(name);
    }

    public List<String> creatable(TableName name) {
        if (parts.lake().exists(name)) {
            return writable(name);
        }
        parts.lake().checkWritableSchema(name);
        Path location = parts.lake().location(name);
        DeltaLog.invalidateCache(session, new org.apache.hadoop.fs.Path(location.toString()));
        return List.of("delta", location.toString());
    }

    private static Optional<String> suffix(TableName name) {
        return Stream.of(QUARANTINE, FILES)
                .filter(suffix -> name.table().endsWith(suffix) && name.table().length() > suffix.length())
                .findAny();
    }

    /** A view's quarantine or its list of files. */
    private Optional<LogicalPlan> hidden(TableName name) {
        return suffix(name).map(suffix -> {
            TableName owner = NameContext.of(name)
                    .resolve(List.of(name.table().substring(0, name.table().length() - suffix.length())));
            TableState view =
                    parts.lake().delta(owner).filter(LakeTables::isView).orElseThrow(() -> LakeTables.notFound(name));
            Progress progress = Progress.of(view).orElseThrow();
            ViewHome home = ViewHome.of(
                    parts.lake().lake(), owner, progress.definition().id());
            if (suffix.equals(FILES)) {
                return landings.files(home.landing());
            }
            Stored.Table rows = progress.quarantine() == null
                    ? new Stored.Table(home.quarantine(view.metadata().schema()), List.of())
                    : Manifests.read(home.state(), progress.quarantine());
            List<Attribute> columns = Plans.columns(rows.layout().schema());
            return Stored.of(rows).scan(parts.scanner(), columns, columns, Lookup.EVERYTHING);
        });
    }
}
