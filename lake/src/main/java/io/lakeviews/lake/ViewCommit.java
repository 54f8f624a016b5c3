package io.lakeviews.lake;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ViewDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The refresh that one commit of a view records, read without Spark.
 *
 * @param at when it was committed
 */
public record ViewCommit(String commandId, String viewId, Instant at, RefreshOutcome outcome) {
    /** Every view's commits carry this metadata domain. */
    public static final String DOMAIN = "io.lakeviews.progress";

    record Progress(String commandId, ViewDefinition definition, RefreshOutcome outcome) {}

    /** Empty if the commit is gone, or is no refresh: a compaction, a rename, or another engine's work. */
    public static Optional<ViewCommit> at(Path table, long version) {
        Path file = DeltaLogFiles.commit(table, version);
        try (Stream<String> lines = Files.lines(file)) {
            List<JsonNode> actions = lines.filter(
                            line -> line.startsWith("{\"commitInfo\"") || line.startsWith("{\"domainMetadata\""))
                    .map(line -> Json.read(line, JsonNode.class))
                    .toList();
            return actions.stream()
                    .filter(action ->
                            action.at("/domainMetadata/domain").asText().equals(DOMAIN)
                                    && actions.get(0)
                                            .at("/commitInfo/operation")
                                            .asText()
                                            .equals("WRITE"))
                    .map(action ->
                            Json.read(action.at("/domainMetadata/configuration").asText(), Progress.class))
                    .map(progress -> new ViewCommit(
                            progress.commandId(),
                            progress.definition().id(),
                            Instant.ofEpochMilli(
                                    actions.get(0).at("/commitInfo/timestamp").asLong()),
                            progress.outcome()))
                    .findAny();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
