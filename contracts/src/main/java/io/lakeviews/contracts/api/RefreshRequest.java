package io.lakeviews.contracts.api;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a run, over HTTP or Kafka. With neither views nor sources it covers all views, of the lakehouse if one is
 * named.
 *
 * @param sources all views downstream of these are refreshed
 * @param mode {@code optimal} or {@code full}
 * @param upstream false to leave the upstream views as they are
 */
public record RefreshRequest(
        @Nullable String requestId,
        @Nullable String workspace,
        @Nullable String lakehouse,
        @Nullable String schema,
        @Nullable List<String> views,
        @Nullable List<String> sources,
        @Nullable String mode,
        @Nullable Boolean upstream) {
    public static RefreshRequest of(List<TableName> views, String mode) {
        return new RefreshRequest(
                null, null, null, null, views.stream().map(TableName::toString).toList(), null, mode, null);
    }

    public RefreshRequest withId(String id) {
        return new RefreshRequest(id, workspace, lakehouse, schema, views, sources, mode, upstream);
    }

    public RefreshRequest withViews(List<String> names) {
        return new RefreshRequest(requestId, workspace, lakehouse, schema, names, sources, mode, upstream);
    }

    public NameContext context() {
        return NameContext.of(workspace, lakehouse, schema);
    }
}
