package io.lakeviews.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.cli.ApiClient;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.lake.DeltaLogFiles;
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
        return Arrays.stream(server.get("/api/runs?limit=1000&view=" + full, Run[].class))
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
