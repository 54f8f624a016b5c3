package io.lakeviews.engine.statements;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.sql.StatementGuard;
import io.lakeviews.engine.tables.LakeTables;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Shortcut;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeColumn;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DropNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RefreshTable;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.util.StringUtils;
import org.apache.spark.sql.execution.command.ShowNamespacesCommand;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The statements that need only the lake's folders: there is no metastore. */
final class LakeCommands {
    private final LakeTables tables;
    private final Lake lake;

    LakeCommands(LakeTables tables) {
        this.tables = tables;
        this.lake = tables.lake();
    }

    /** Empty if the statement is Spark's to run. */
    Optional<SqlResult> run(LogicalPlan statement, NameContext context) {
        if (statement instanceof ShowTables show) {
            NameContext schema = existing(schema(show.namespace(), context));
            return Optional.of(new SqlResult(
                    List.of(
                            new Column("namespace", "string"),
                            new Column("tableName", "string"),
                            new Column("isTemporary", "boolean")),
                    matching(
                                    tables.tablesIn(schema).stream()
                                            .map(TableName::table)
                                            .toList(),
                                    show.pattern())
                            .stream()
                            .map(table -> List.<@Nullable Object>of(schema.schema(), table, false))
                            .toList(),
                    false));
        }
        if (statement instanceof ShowNamespacesCommand show) {
            NameContext lakehouse = show.child() instanceof UnresolvedNamespace in
                            && !in.multipartIdentifier().isEmpty()
                    ? context.resolveSchema(
                            Plans.concat(Scala.list(in.multipartIdentifier()), List.of(context.schema())))
                    : context;
            List<String> schemas = Stream.concat(
                            Stream.of(NameContext.DEFAULT.schema()),
                            LakeTables.folders(
                                    requireNonNull(lake.schema(lakehouse).getParent())))
                    .distinct()
                    .sorted()
                    .toList();
            return Optional.of(new SqlResult(
                    List.of(new Column("namespace", "string")),
                    matching(schemas, show.pattern()).stream()
                            .map(List::<@Nullable Object>of)
                            .toList(),
                    false));
        }
        if (statement instanceof CreateNamespace create) {
            createSchema(
                    schema(create.name(), context),
                    create.ifNotExists(),
                    create.properties().contains("location"));
        } else if (statement instanceof DropNamespace drop) {
            NameContext schema = schema(drop.namespace(), context);
            if (Files.exists(lake.schema(schema)) || !drop.ifExists()) {
                dropSchema(existing(schema), drop.cascade());
            }
        } else if (statement instanceof DropTable drop) {
            TableName name = context.resolve(Scala.list(((UnresolvedIdentifier) drop.child()).nameParts()));
            if (tables.exists(name) || !drop.ifExists()) {
                Disk.delete(ordinary(name));
            }
        } else if (statement instanceof RenameTable rename) {
            TableName from =
                    context.resolve(Scala.list(((UnresolvedTableOrView) rename.child()).multipartIdentifier()));
            TableName to = NameContext.of(from).resolve(Scala.list(rename.newName()));
            Path source = ordinary(from);
            tables.checkCanCreate(to);
            Disk.moveTable(source, lake.table(to));
        } else if (!(statement instanceof RefreshTable
                || statement instanceof AnalyzeTable
                || statement instanceof AnalyzeColumn)) {
            // Those three have nothing to do: every read sees the latest version, with its statistics.
            return Optional.empty();
        }
        return Optional.of(SqlResult.EMPTY);
    }

    static void checkNotView(LakeTables tables, TableName name) {
        if (tables.delta(name).filter(LakeTables::isView).isPresent()) {
            throw new LakeviewsException(
                    SqlError.VIEW_IS_READ_ONLY,
                    name
                            + " is a materialized lake view. Change its sources, or use CREATE OR REPLACE, ALTER or DROP MATERIALIZED LAKE VIEW.");
        }
    }

    private void createSchema(NameContext schema, boolean ifNotExists, boolean elsewhere) {
        if (elsewhere) {
            throw StatementGuard.refused("A schema with LOCATION");
        }
        if (Files.exists(lake.schema(schema)) && !ifNotExists) {
            throw new LakeviewsException(
                    SqlError.ALREADY_EXISTS, "The schema " + schema + " exists. Use IF NOT EXISTS.");
        }
        Disk.createFolder(lake.schema(schema));
        Disk.createFolder(lake.lakehouse(schema).resolve("Files"));
    }

    private void dropSchema(NameContext schema, boolean cascade) {
        if (tables.paths().isLinked(lake.schema(schema))) {
            throw new LakeviewsException(SqlError.SOURCE_IS_READ_ONLY, schema + " is a shortcut. Use DROP SHORTCUT.");
        }
        List<TableName> held = tables.tablesIn(schema);
        held.stream().filter(name -> !Shortcut.isAt(lake.table(name))).forEach(name -> checkNotView(tables, name));
        if (!held.isEmpty() && !cascade) {
            throw new LakeviewsException(
                    SqlError.SCHEMA_NOT_EMPTY,
                    schema + " holds " + held.size() + " tables. Drop them first, or add CASCADE.");
        }
        if (!cascade) {
            checkNoFiles(schema);
        }
        held.forEach(name -> Disk.delete(lake.table(name)));
        Disk.delete(lake.schema(schema));
    }

    /** What is no table is still somebody's: a loose file, a hidden folder, a shortcut whose target is away. */
    private void checkNoFiles(NameContext schema) {
        List<String> others = Disk.children(lake.schema(schema)).stream()
                .filter(child -> !Disk.isHalfDeleted(child))
                .filter(child -> !Files.isDirectory(child)
                        || Shortcut.isAt(child)
                        || !Disk.files(child).isEmpty())
                .map(child -> child.getFileName().toString())
                .toList();
        if (!others.isEmpty()) {
            throw new LakeviewsException(
                    SqlError.SCHEMA_NOT_EMPTY,
                    "The folder of " + schema + " holds " + others.get(0)
                            + (others.size() > 1 ? " and " + (others.size() - 1) + " more" : "")
                            + ". Move what is there away, or add CASCADE to delete it.");
        }
    }

    private Path ordinary(TableName name) {
        if (!tables.exists(name)) {
            throw LakeTables.notFound(name);
        }
        tables.checkWritableSchema(name);
        checkNotView(tables, name);
        return lake.table(name);
    }

    private NameContext existing(NameContext schema) {
        if (!Files.isDirectory(lake.schema(schema)) && !schema.schema().equals(NameContext.DEFAULT.schema())) {
            throw LakeTables.schemaNotFound(schema);
        }
        return schema;
    }

    private static NameContext schema(LogicalPlan written, NameContext context) {
        return written instanceof UnresolvedNamespace name
                        && !name.multipartIdentifier().isEmpty()
                ? context.resolveSchema(Scala.list(name.multipartIdentifier()))
                : context;
    }

    private static List<String> matching(List<String> names, Option<String> pattern) {
        return pattern.isEmpty() ? names : Scala.list(StringUtils.filterPattern(Scala.seq(names), pattern.get()));
    }
}
