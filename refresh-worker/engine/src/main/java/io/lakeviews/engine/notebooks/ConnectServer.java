package io.lakeviews.engine.notebooks;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.engine.NotebookAccess;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.refresh.EngineParts;
import io.lakeviews.engine.spark.EarlyRule;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.statements.DeltaNames;
import io.lakeviews.lake.Lake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.jspecify.annotations.Nullable;

/** Spark's own Connect server, with sessions that know the lake. A process has at most one. */
public final class ConnectServer implements AutoCloseable {
    private static volatile @Nullable Function<SparkSession, DeltaNames> names;

    private ConnectServer() {}

    public static ConnectServer start(EngineParts parts, Landings landings, NotebookAccess access) {
        names = session -> new DeltaNames(parts, landings, session);
        SparkContext spark = parts.sessions().root().sparkContext();
        SparkEnv.get()
                .conf()
                .set("spark.connect.grpc.binding.address", "127.0.0.1")
                .set("spark.connect.grpc.binding.port", Integer.toString(access.port()))
                .set("spark.connect.authenticate.token", access.token());
        SparkSession base = new SparkSession(
                spark,
                new HashMap<>(Map.of(
                        "spark.sql.catalog." + LakeCatalog.NAME,
                        LakeCatalog.class.getName(),
                        "spark.sql.defaultCatalog",
                        LakeCatalog.NAME)));
        base.extensions()
                .injectParser(
                        (session, parser) -> new NotebookParser((SparkSession) session, parser, access.catalog()));
        base.extensions()
                .injectHintResolutionRule(session -> new EarlyRule(
                        plan -> Trees.rewrite(plan, node -> other((SparkSession) session, node, access))));
        org.apache.spark.sql.connect.service.SparkConnectService$.MODULE$
                .sessionManager()
                .initializeBaseSession(() -> base);
        SparkConnectService.start(spark);
        return new ConnectServer();
    }

    /** Spark makes a session's catalog by reflection, so the catalog has to ask. */
    static DeltaNames names(SparkSession session) {
        return requireNonNull(names).apply(session);
    }

    /** What USE has chosen. */
    static NameContext context(SparkSession session) {
        return NameContext.DEFAULT.resolveSchema(
                List.of(session.sessionState().catalogManager().currentNamespace()));
    }

    static boolean isTemporaryView(SparkSession session, List<String> name) {
        return session.sessionState().catalog().isTempView(Scala.seq(name));
    }

    @Override
    public void close() {
        // The service's own stop needs Spark, which may have stopped first.
        org.apache.spark.sql.connect.service.SparkConnectService$.MODULE$
                .server()
                .shutdownNow();
    }

    /** Resolves the reads that are not of a Delta table: plain folders, and a view's quarantine or files. */
    private static LogicalPlan other(SparkSession session, LogicalPlan node, NotebookAccess access) {
        if (!(node instanceof UnresolvedRelation relation)
                || relation.options().containsKey(UnresolvedRelation.REQUIRED_WRITE_PRIVILEGES())) {
            return node;
        }
        List<String> written = Scala.list(relation.multipartIdentifier());
        if (written.size() > 4
                || !written.stream().allMatch(Identifiers::isValid)
                || isTemporaryView(session, written)) {
            return node;
        }
        TableName name = context(session).resolve(written);
        if (name.table().equals(Lake.METRICS_TABLE)) {
            // Before the catalog runs a statement about this table, it has the latest refreshes written to it.
            String unused = access.catalog()
                    .apply(Json.write(new SqlCall("REFRESH TABLE " + name, null, null, null, null, null)));
        }
        DeltaNames lake = names(session);
        return DeltaNames.isHidden(name) || lake.parts().lake().exists(name)
                ? lake.rowsOfOther(name).map(rows -> SqlText.named(name, rows)).orElse(node)
                : node;
    }
}
