package io.lakeviews.engine;

import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Refreshes two small views in a lake of their own, so that a user's first refresh finds the code loaded. */
final class WarmUp {
    private WarmUp() {}

    static void run(Sessions sessions, Path scratch) {
        Path folder = scratch.resolve("warm-up-" + UUID.randomUUID());
        Disk.createFolder(folder);
        SparkEngine engine = new SparkEngine(new Lake(folder), sessions.with(Map.of()));
        try {
            for (int round = 1; round <= 2; round++) {
                refresh(
                        engine,
                        round,
                        "t",
                        "SELECT * FROM VALUES (1, 'a', 1.5), (2, 'b', " + round + ") AS t(id, name, amount)");
                refresh(
                        engine,
                        round,
                        "v",
                        "SELECT a.name, sum(b.amount) AS total FROM t a JOIN t b USING (id) WHERE id > 0 GROUP BY 1");
            }
            engine.sql(new SqlRequest("", NameContext.DEFAULT, Map.of(), "SELECT * FROM v", 1));
        } finally {
            engine.finishMaintenance();
            Disk.deleteQuietly(folder);
        }
    }

    private static void refresh(Engine engine, int round, String name, String query) {
        ViewDefinition view =
                ViewDefinition.of(name, TableName.parse(name), query).withDigest(query);
        engine.execute(new RefreshCommand(
                "warm-up",
                name,
                round,
                RefreshCommand.Action.REFRESH,
                RefreshCommand.Cause.CHANGE,
                view.name(),
                view,
                Map.of(),
                List.of(),
                null,
                null,
                Instant.now()));
    }
}
