package io.lakeviews.detector;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;

/** Reads the notifications of S3, EventBridge and Azure Event Grid. They only say where to look. */
final class StorageEvents {
    private StorageEvents() {}

    /** Each as {@link RemotePath#objectName} has it. */
    static List<String> objects(JsonNode message) {
        if (message.isArray() || message.has("Records")) {
            return (message.isArray() ? message : message.path("Records"))
                    .valueStream()
                    .flatMap(event -> objects(event).stream())
                    .toList();
        }
        JsonNode s3 = message.has("s3") ? message.path("s3") : message.path("detail");
        if (s3.has("bucket")) {
            return List.of(s3.at("/bucket/name").asText() + "/"
                    + URLDecoder.decode(s3.at("/object/key").asText(), UTF_8));
        }
        return Stream.of("url", "sourceUrl", "destinationUrl")
                .map(field -> message.path("data").path(field).asText())
                .map(url -> URLDecoder.decode(url.replace("+", "%2B"), UTF_8))
                .filter(url -> url.startsWith("https://"))
                .map(url -> url.replaceFirst("^https://([^./]+)[^/]*", "$1"))
                .toList();
    }
}
