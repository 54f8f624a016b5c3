package io.lakeviews.contracts.names;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.stream.Collectors;

/** The full, lower-case name of a table or view. In JSON it is one string. */
public record TableName(String workspace, String lakehouse, String schema, String table)
        implements Comparable<TableName> {
    public TableName {
        workspace = Identifiers.checked(workspace);
        lakehouse = Identifiers.checked(lakehouse);
        schema = Identifiers.checked(schema);
        table = Identifiers.checked(table);
    }

    /** Missing leading parts come from {@link NameContext#DEFAULT}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TableName parse(String name) {
        return NameContext.DEFAULT.resolve(name);
    }

    public List<String> parts() {
        return List.of(workspace, lakehouse, schema, table);
    }

    /** The name as SQL text. */
    @JsonValue
    @Override
    public String toString() {
        return parts().stream().map(Identifiers::quoted).collect(Collectors.joining("."));
    }

    @Override
    public int compareTo(TableName other) {
        return toString().compareTo(other.toString());
    }
}
