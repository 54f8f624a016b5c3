package io.lakeviews.engine.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakeviews.contracts.json.Json;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The statistics of one data file, by physical column name. Any of them may be missing. */
public final class FileStats {
    private static final FileStats NONE = new FileStats(MissingNode.getInstance());
    private static final LoadingCache<String, FileStats> PARSED = Caffeine.newBuilder()
            .weakKeys()
            .maximumSize(50_000)
            .build(text -> new FileStats(Json.read(text, JsonNode.class)));

    private final JsonNode stats;

    private FileStats(JsonNode stats) {
        this.stats = stats;
    }

    static FileStats of(@Nullable String json) {
        return json == null || json.isBlank() ? NONE : PARSED.get(json);
    }

    public OptionalLong rows() {
        JsonNode rows = stats.path("numRecords");
        return rows.isNumber() ? OptionalLong.of(rows.asLong()) : OptionalLong.empty();
    }

    public JsonNode min(String column) {
        return stats.path("minValues").path(column);
    }

    public JsonNode max(String column) {
        return stats.path("maxValues").path(column);
    }

    public boolean mayHoldNull(String column) {
        return stats.path("nullCount").path(column).asLong(1) != 0;
    }
}
