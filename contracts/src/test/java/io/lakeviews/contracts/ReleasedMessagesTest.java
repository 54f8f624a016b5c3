package io.lakeviews.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages as the first release sent them, a file for each topic. */
class ReleasedMessagesTest {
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
}
