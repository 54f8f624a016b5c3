package io.lakeviews.contracts.api;

import io.lakeviews.contracts.names.NameContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a call about some views, sources or lakehouses. */
public record NameList(
        @Nullable String workspace,
        @Nullable String lakehouse,
        @Nullable String schema,
        @Nullable List<String> names) {
    public NameContext context() {
        return NameContext.of(workspace, lakehouse, schema);
    }
}
