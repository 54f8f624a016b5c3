package io.lakeviews.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** One lakehouse of a running server, as a user reaches it. */
record Lakehouse(ApiClient server, Path lake, String name) {
    Path path(String relative) {
        return lake.resolve("default/" + name + ".Lakehouse").resolve(relative);
    }

    /** The rows of the last statement, each with its cells joined by commas. */
    List<String> sql(String script) {
        List<SqlResult> results = server.script(script, name).results();
        return results.get(results.size() - 1).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(",")))
                .toList();
    }

    /** The code and the message. */
    String failure(String script) {
        SqlReply reply = server.sql(new SqlCall(script, null, name, null, null, null));
        return reply.code() + ": " + reply.message();
    }

    ViewStatus view(String view) {
        return server.get("/api/views/" + name + "." + view, ViewStatus.class);
    }

    /** Oldest first. */
    List<Run.Step> history(String view) {
        TableName full = TableName.parse(name + "." + view);
        return Arrays.stream(server.get("/api/runs?limit=1000&view=" + ApiClient.encode(full.toString()), Run[].class))
                .flatMap(run -> run.views().stream())
                .filter(step -> step.view().equals(full))
                .sorted(Comparator.comparing(Run.Step::startedAt))
                .toList();
    }

    /** Waits until the view has refreshed by itself to these rows, incrementally. */
    void awaitIncremental(String view, String columns, String... rows) {
        await().untilAsserted(() ->
                assertThat(sql("SELECT " + columns + " FROM " + view)).containsExactlyInAnyOrder(rows));
        await().untilAsserted(() -> assertThat(history(view).stream()
                        .map(Run.Step::outcome)
                        .filter(outcome -> outcome != null && outcome.policy() != RefreshPolicy.NONE)
                        .reduce((first, last) -> last)
                        .orElseThrow()
                        .policy())
                .isEqualTo(RefreshPolicy.INCREMENTAL));
    }

    /** Builds views over a table and a folder, changes both, and renames, replaces and drops. It needs no public files. */
    void runsAMedallion() throws IOException {
        String totals = "SELECT region, sum(amount) AS total FROM %s LEFT ANTI JOIN returns USING (id) GROUP BY region";
        Disk.createFolder(path("Files/returns"));
        Files.writeString(path("Files/returns/first.csv"), "id\n1\n");
        sql("""
        CREATE TABLE orders AS SELECT id, concat('r ', id % 3) AS region, id % 10 AS amount FROM range(0, 100, 1, 2);
        CREATE MATERIALIZED LAKE VIEW returns USING OneLake_Files OPTIONS (format csv, header true, path 'Files/returns/');
        CREATE MATERIALIZED LAKE VIEW paid (CONSTRAINT positive CHECK (amount > 0) ON MISMATCH DROP) PARTITIONED BY (region) AS SELECT * FROM orders;
        CREATE MATERIALIZED LAKE VIEW totals AS
        """ + totals.formatted("paid"));
        String oracle = totals.formatted("(SELECT * FROM orders WHERE amount > 0)");
        assertThat(sql("SELECT * FROM totals")).hasSize(3).containsExactlyInAnyOrderElementsOf(sql(oracle));

        Files.writeString(path("Files/returns/second.csv"), "id\n2\n");
        awaitIncremental("dbo.returns", "id", "1", "2");
        sql("ALTER MATERIALIZED LAKE VIEW paid RENAME TO valid; UPDATE orders SET amount = 50 WHERE id IN (10, 11)");
        awaitIncremental("dbo.totals", "*", sql(oracle).toArray(String[]::new));
        assertThat(sql("SELECT count(*) FROM `valid$quarantine`")).containsExactly("9");
        assertThat(server.call("POST", "/api/verify", new NameList(null, name, null, null), Verification[].class))
                .extracting(Verification::verdict)
                .containsOnly(Verification.Verdict.EQUAL);

        assertThat(
                        sql(
                                "CREATE OR REPLACE MATERIALIZED LAKE VIEW totals AS SELECT count(*) AS n FROM valid; SELECT * FROM totals"))
                .containsExactly("91");
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(sql("SELECT DISTINCT MLVName FROM sys_dq_metrics"))
                        .contains("totals"));
        assertThat(sql("DROP MATERIALIZED LAKE VIEW totals; SHOW TABLES"))
                .extracting(row -> row.split(",", -1)[1])
                .containsExactly("orders", "returns", "sys_dq_metrics", "valid");
    }

    /** Appends a copy of the table's first data file, as another engine would: by writing the log itself. */
    static void appendFromOutside(Path table) throws IOException {
        ObjectNode line = Files.readAllLines(DeltaLogFiles.commit(table, 0)).stream()
                .map(text -> Json.read(text, ObjectNode.class))
                .filter(action -> action.has("add"))
                .findFirst()
                .orElseThrow();
        String copy = "outside-" + UUID.randomUUID() + ".parquet";
        Files.copy(table.resolve(line.get("add").get("path").asText()), table.resolve(copy));
        line.withObject("add").put("path", copy);
        Path commit = DeltaLogFiles.commit(
                table, DeltaLogFiles.head(table, SourceHead.MISSING).version() + 1);
        Files.move(Files.writeString(commit.resolveSibling("." + copy), line + "\n"), commit);
    }
}
