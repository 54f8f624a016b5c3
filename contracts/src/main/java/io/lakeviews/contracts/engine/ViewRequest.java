package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.views.ViewDefinition;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A question about a view, which need not exist yet.
 *
 * @param properties those in force, as in a refresh command
 * @param sessionId the asking session, so that its temporary views can be refused by name
 */
public record ViewRequest(
        ViewDefinition definition,
        Map<String, String> properties,
        @Nullable String sessionId,
        @Nullable Draft draft) {
    public static ViewRequest of(ViewDefinition definition, Map<String, String> properties) {
        return new ViewRequest(definition, properties, null, null);
    }
}
