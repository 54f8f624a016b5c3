package io.lakeviews.contracts.views;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user declared.
 *
 * @param id stays through replace and rename; safe as a folder name
 * @param context resolves the short names in the query
 * @param query the text after AS, untouched; absent only for a file view with no SELECT
 * @param queryDigest identifies the query as the user wrote it. It stays when the rename of a source rewrites the
 *     text, so that nothing rebuilds
 * @param fileOptions the OPTIONS of {@code USING OneLake_Files}, as written; absent for any other view
 * @param properties the view's own TBLPROPERTIES
 */
public record ViewDefinition(
        String id,
        TableName name,
        NameContext context,
        @Nullable String query,
        String queryDigest,
        @Nullable Map<String, String> fileOptions,
        List<Constraint> constraints,
        List<ViewCheck> checks,
        List<RefreshHint> hints,
        List<String> partitionColumns,
        @Nullable String comment,
        Map<String, String> properties) {
    /** One with no clauses. */
    public static ViewDefinition of(String id, TableName name, @Nullable String query) {
        return new ViewDefinition(
                id,
                name,
                NameContext.of(name),
                query,
                "",
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                Map.of());
    }

    public ViewDefinition withQuery(String text) {
        return new ViewDefinition(
                id,
                name,
                context,
                text,
                queryDigest,
                fileOptions,
                constraints,
                checks,
                hints,
                partitionColumns,
                comment,
                properties);
    }

    /** With the query and the folder written another way. */
    public ViewDefinition withSource(
            NameContext newContext, @Nullable String text, @Nullable Map<String, String> options) {
        return new ViewDefinition(
                id,
                name,
                newContext,
                text,
                queryDigest,
                options,
                constraints,
                checks,
                hints,
                partitionColumns,
                comment,
                properties);
    }

    public ViewDefinition withDigest(String digest) {
        return new ViewDefinition(
                id,
                name,
                context,
                query,
                digest,
                fileOptions,
                constraints,
                checks,
                hints,
                partitionColumns,
                comment,
                properties);
    }

    public ViewDefinition withName(TableName newName) {
        return new ViewDefinition(
                id,
                newName,
                context,
                query,
                queryDigest,
                fileOptions,
                constraints,
                checks,
                hints,
                partitionColumns,
                comment,
                properties);
    }

    public ViewDefinition withProperties(Map<String, String> own) {
        return new ViewDefinition(
                id,
                name,
                context,
                query,
                queryDigest,
                fileOptions,
                constraints,
                checks,
                hints,
                partitionColumns,
                comment,
                own);
    }
}
