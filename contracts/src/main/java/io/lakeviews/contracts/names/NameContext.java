package io.lakeviews.contracts.names;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A schema's full name, against which short names resolve. */
public record NameContext(String workspace, String lakehouse, String schema) {
    public static final NameContext DEFAULT = new NameContext("default", "main", "dbo");

    public NameContext {
        workspace = Identifiers.checked(workspace);
        lakehouse = Identifiers.checked(lakehouse);
        schema = Identifiers.checked(schema);
    }

    public static NameContext of(TableName table) {
        return new NameContext(table.workspace(), table.lakehouse(), table.schema());
    }

    /** The default for each part that is missing. */
    public static NameContext of(@Nullable String workspace, @Nullable String lakehouse, @Nullable String schema) {
        return new NameContext(
                requireNonNullElse(workspace, DEFAULT.workspace),
                requireNonNullElse(lakehouse, DEFAULT.lakehouse),
                requireNonNullElse(schema, DEFAULT.schema));
    }

    /** The key of its lakehouse. */
    public String lakehouseName() {
        return Identifiers.quoted(workspace) + "." + Identifiers.quoted(lakehouse);
    }

    public TableName resolve(String name) {
        return resolve(Identifiers.split(name));
    }

    public TableName resolve(List<String> parts) {
        List<String> full = completed(parts, 4);
        return new TableName(full.get(0), full.get(1), full.get(2), full.get(3));
    }

    public NameContext resolveSchema(List<String> parts) {
        List<String> full = completed(parts, 3);
        return new NameContext(full.get(0), full.get(1), full.get(2));
    }

    private List<String> completed(List<String> parts, int length) {
        if (parts.isEmpty() || parts.size() > length) {
            throw new LakeviewsException(
                    CommonError.INVALID_NAME,
                    "'" + String.join(".", parts) + "' has " + parts.size() + " parts, but at most " + length
                            + " fit here. A full name is workspace.lakehouse.schema.table.");
        }
        List<String> full =
                new ArrayList<>(List.of(workspace, lakehouse, schema).subList(0, length - parts.size()));
        full.addAll(parts);
        return full;
    }

    @Override
    public String toString() {
        return lakehouseName() + "." + Identifiers.quoted(schema);
    }
}
