package io.lakeviews.engine.notebooks;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.sql.StatementGuard;
import io.lakeviews.engine.statements.DeltaNames;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.delta.catalog.DeltaCatalog;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The lake's tables by name, in a notebook's session. Delta's own catalog does the work, by path. */
public final class LakeCatalog implements StagingTableCatalog {
    static final String NAME = "lakeviews";

    private final SparkSession session = SparkSession.active();
    private final DeltaNames names = ConnectServer.names(session);

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String[] defaultNamespace() {
        return new String[] {NameContext.DEFAULT.schema()};
    }

    @Override
    public Identifier[] listTables(String[] schema) {
        return names.parts().lake().tablesIn(ConnectServer.context(session).resolveSchema(List.of(schema))).stream()
                .map(table -> Identifier.of(schema, table.table()))
                .toArray(Identifier[]::new);
    }

    @Override
    public Table loadTable(Identifier table) throws NoSuchTableException {
        return delta().loadTable(path(names.readable(existing(table))));
    }

    @Override
    public Table loadTable(Identifier table, Set<TableWritePrivilege> writes) throws NoSuchTableException {
        return delta().loadTable(path(names.writable(existing(table))));
    }

    @Override
    public Table loadTable(Identifier table, String version) throws NoSuchTableException {
        return delta().loadTable(path(names.readable(existing(table))), version);
    }

    @Override
    public Table loadTable(Identifier table, long timestamp) throws NoSuchTableException {
        return delta().loadTable(path(names.readable(existing(table))), timestamp);
    }

    @Override
    public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
        return delta().alterTable(path(names.writable(existing(table))), changes);
    }

    @Override
    public Table createTable(Identifier table, TableInfo info) {
        return delta().createTable(creatable(table, info), info.columns(), info.partitions(), info.properties());
    }

    @Override
    public StagedTable stageCreate(Identifier table, TableInfo info) {
        return delta().stageCreate(creatable(table, info), info.schema(), info.partitions(), info.properties());
    }

    @Override
    public StagedTable stageReplace(Identifier table, TableInfo info) {
        return delta().stageReplace(creatable(table, info), info.schema(), info.partitions(), info.properties());
    }

    @Override
    public StagedTable stageCreateOrReplace(Identifier table, TableInfo info) {
        return delta().stageCreateOrReplace(
                        creatable(table, info), info.schema(), info.partitions(), info.properties());
    }

    @Override
    public boolean dropTable(Identifier table) {
        throw StatementGuard.refused("Dropping a table other than by DROP TABLE");
    }

    @Override
    public void renameTable(Identifier from, Identifier to) {
        throw StatementGuard.refused("Renaming a table other than by ALTER TABLE");
    }

    private Identifier creatable(Identifier table, TableInfo info) {
        if (info.properties().containsKey(PROP_LOCATION)
                || !info.properties().getOrDefault(PROP_PROVIDER, "delta").equalsIgnoreCase("delta")) {
            throw StatementGuard.refused("A table with a path, or a format other than Delta,");
        }
        return path(names.creatable(resolved(table)));
    }

    private TableName existing(Identifier table) throws NoSuchTableException {
        TableName name = resolved(table);
        if (!names.parts().lake().exists(name)) {
            throw new NoSuchTableException(Scala.seq(name.parts()));
        }
        return name;
    }

    private TableName resolved(Identifier table) {
        return ConnectServer.context(session).resolve(Plans.concat(List.of(table.namespace()), List.of(table.name())));
    }

    private DeltaCatalog delta() {
        return (DeltaCatalog) session.sessionState().catalogManager().catalog("spark_catalog");
    }

    private static Identifier path(List<String> deltaName) {
        return Identifier.of(new String[] {deltaName.get(0)}, deltaName.get(1));
    }
}
