package io.lakeviews.contracts.api;

import io.lakeviews.contracts.names.NameContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/sql}.
 *
 * @param session from an earlier reply, to go on where that left off
 */
public record SqlCall(
        @Nullable String sql,
        @Nullable String workspace,
        @Nullable String lakehouse,
        @Nullable String schema,
        @Nullable Map<String, String> variables,
        @Nullable Session session) {
    /** {@code settings} holds what SET has set. */
    public record Session(String id, NameContext context, Map<String, String> settings) {}
}
