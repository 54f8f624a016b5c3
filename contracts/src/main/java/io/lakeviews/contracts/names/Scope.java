package io.lakeviews.contracts.names;

import org.jspecify.annotations.Nullable;

/** A lakehouse if one is given, otherwise a workspace if one is given, otherwise the whole lake. */
public record Scope(@Nullable String workspace, @Nullable String lakehouse) {
    public static final Scope LAKE = new Scope(null, null);

    public boolean contains(TableName name) {
        return name.toString().startsWith(prefix());
    }

    /** How the full names in it start. */
    public String prefix() {
        NameContext context = NameContext.of(workspace, lakehouse, null);
        return lakehouse != null
                ? context.lakehouseName() + "."
                : workspace != null ? Identifiers.quoted(context.workspace()) + "." : "";
    }

    @Override
    public String toString() {
        return prefix().isEmpty() ? "the lake" : prefix().substring(0, prefix().length() - 1);
    }
}
