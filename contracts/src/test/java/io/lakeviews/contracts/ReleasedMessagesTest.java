package io.lakeviews.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages as the first release sent them, a file for each topic. */
class ReleasedMessagesTest {
    @Test
    void aStoredFailureShowsItsMessageOnlyIfItsCodeIsKnownToBeHarmless() {
        String stored = """
    {"runId":"r","trigger":"Change","status":"Failed","startedAt":"2026-01-01T00:00:00Z","views":[
     {"view":"default.main.dbo.v","status":"Failed","durationMillis":1,"failure":{"code":"CONSTRAINT_VIOLATED","category":"USER","message":"(word=classified)"}},
     {"view":"default.main.dbo.w","status":"Skipped","durationMillis":1,"failure":{"code":"UPSTREAM_FAILED","category":"USER","message":"It waits for v."}}],
     "failure":{"code":"NOBODY_THOUGHT_OF_IT","category":"INTERNAL","message":"classified"}}""";
        Run run = Json.read(stored, Run.class);

        assertThat(Json.writeWithoutData(run))
                .contains("CONSTRAINT_VIOLATED", "default.main.dbo.v", "It waits for v.")
                .doesNotContain("classified");
        assertThat(Json.write(run)).contains("(word=classified)");
    }

    @ParameterizedTest
    @CsvSource({
        "alerts, alerts.Alert",
        "refresh-commands, refresh.RefreshCommand",
        "refresh-requests, api.RefreshRequest",
        "refresh-results, refresh.RefreshResult",
        "run-events, api.Run",
        "source-changes, changes.SourceChange",
        "view-lags, alerts.LagReport",
        "watches, changes.Watch",
        "worker-heartbeats, refresh.WorkerHeartbeat"
    })
    void opensWithEveryField(String topic, String type) throws Exception {
        Class<?> record = Class.forName("io.lakeviews.contracts." + type);

        assertThat(Files.readAllLines(Path.of("src/test/resources/released/1/mlv." + topic + ".jsonl")))
                .isNotEmpty()
                .allSatisfy(message -> assertThat(Json.read(Json.write(Json.read(message, record)), JsonNode.class))
                        .isEqualTo(Json.read(message, JsonNode.class)));
    }

    @ParameterizedTest
    @CsvSource({
        "command, refresh.RefreshCommand",
        "result, refresh.RefreshResult",
        "sync, refresh.MetricsSync",
        "run, api.Run",
        "lag, alerts.LagReport"
    })
    void opensWithTheFieldsAddedSince(String sample, String type) throws Exception {
        String message = Files.readString(Path.of("src/test/resources/added-fields/" + sample + ".json"));

        assertThat(Json.read(
                        Json.write(Json.read(message, Class.forName("io.lakeviews.contracts." + type))),
                        JsonNode.class))
                .isEqualTo(Json.read(message, JsonNode.class));
    }
}
