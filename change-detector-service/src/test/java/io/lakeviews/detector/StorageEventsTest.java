package io.lakeviews.detector;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.contracts.json.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageEventsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3://bucket/a b                                   | {"Records": [{"s3": {"bucket": {"name": "bucket"}, "object": {"key": "a+b/1.json"}}}]}
            s3a://bucket/t                                    | {"detail": {"bucket": {"name": "bucket"}, "object": {"key": "t/1.json"}}}
            abfss://box@acme.dfs.core.windows.net/a b+c       | [{"data": {"url": "https://acme.blob.core.windows.net/box/a%20b+c/1.json"}}]
            abfss://ws@onelake.dfs.fabric.microsoft.com/lh/t  | {"data": {"destinationUrl": "https://onelake.dfs.fabric.microsoft.com/ws/lh/t/1.json"}}
            """)
    void aNotificationLeadsToItsPlaceAlone(String place, String message) {
        List<String> objects = StorageEvents.objects(Json.read(message, JsonNode.class));

        assertThat(objects)
                .anyMatch(new WatchedPlace(new Watch("key", place))::holds)
                .noneMatch(new WatchedPlace(new Watch("key", place + "2"))::holds);
    }
}
