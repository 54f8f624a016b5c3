package io.lakeviews.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JSON Schemas in the docs, against the records that are sent. */
class PublishedSchemasTest {
    private static final Path DOCS = Path.of(System.getProperty("lakeviews.checkout"), "docs");

    @ParameterizedTest
    @CsvSource({
        "refresh-request, '', api.RefreshRequest",
        "run-event, '', api.Run",
        "run-event, /$defs/step, api.Run$Step",
        "run-event, /$defs/outcome, refresh.RefreshOutcome",
        "run-event, /$defs/failure, errors.Failure"
    })
    void hasEachFieldOfItsRecord(String file, String pointer, String type) throws Exception {
        JsonNode document = Json.read(Files.readString(DOCS.resolve("schemas/" + file + ".json")), JsonNode.class);
        JsonNode schema = document.at(pointer);
        RecordComponent[] fields =
                Class.forName("io.lakeviews.contracts." + type).getRecordComponents();
        assertThat(schema.path("properties").properties())
                .extracting(Map.Entry::getKey)
                .containsExactly(
                        Arrays.stream(fields).map(RecordComponent::getName).toArray(String[]::new));
        assertThat(schema.path("required").valueStream().map(JsonNode::asText))
                .containsExactlyElementsOf(Arrays.stream(fields)
                        .filter(field -> !field.getAnnotatedType().isAnnotationPresent(Nullable.class))
                        .map(RecordComponent::getName)
                        .toList());
        for (RecordComponent field : fields) {
            JsonNode declared = schema.path("properties").path(field.getName());
            JsonNode property = declared.path("$ref").asText().startsWith("#")
                    ? document.at(declared.path("$ref").asText().substring(1))
                    : declared;
            if (property.has("enum")) {
                assertThat(property.path("enum").toString())
                        .isEqualTo(Json.write(field.getType().getEnumConstants()));
            }
        }
    }

    @Test
    void theManualListsEveryReason() throws Exception {
        assertThat(Files.readString(DOCS.resolve("incremental.md")))
                .contains(Arrays.stream(Reason.values())
                        .map(reason -> "`" + reason + "`")
                        .toList());
    }
}
