package io.lakeviews.engine.delta;

import io.lakeviews.contracts.names.TableName;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A table that a query reads.
 *
 * @param columns those that the query may name
 */
public record SourceTable(TableName name, TableState state, StructType columns) {
    public static SourceTable without(TableName name, TableState state, List<String> hidden) {
        return new SourceTable(
                name,
                state,
                DataTypes.createStructType(
                        Arrays.stream(state.metadata().schema().fields())
                                .filter(field -> !hidden.contains(field.name()))
                                .toList()));
    }
}
