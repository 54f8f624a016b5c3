package io.lakeviews.catalog.scheduling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.contracts.views.ViewProperties;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A view as the scheduler knows it.
 *
 * @param properties those in force: the workspace's, the lakehouse's and its own
 * @param folder for a file view, where its files lie
 */
public record ViewSpec(
        ViewDefinition definition,
        Map<String, String> properties,
        List<TableName> sources,
        @Nullable String folder,
        List<Column> columns) {
    public TableName name() {
        return definition.name();
    }

    public String id() {
        return definition.id();
    }

    /** The key under which its folder is watched. */
    public String folderKey() {
        return "folder:" + id();
    }

    public ViewSpec with(ViewDefinition newDefinition, Map<String, String> inForce) {
        return new ViewSpec(newDefinition, inForce, sources, folder, columns);
    }

    ViewSpec withColumns(List<Column> newColumns) {
        return new ViewSpec(definition, properties, sources, folder, newColumns);
    }

    public Optional<Duration> targetLag() {
        return Optional.ofNullable(properties.get(ViewProperties.TARGET_LAG)).flatMap(Durations::parse);
    }

    String digest() {
        return UUID.nameUUIDFromBytes(Json.write(List.of(definition, new TreeMap<>(properties)))
                        .getBytes(UTF_8))
                .toString();
    }
}
