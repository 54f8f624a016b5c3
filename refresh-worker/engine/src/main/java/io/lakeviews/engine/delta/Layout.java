package io.lakeviews.engine.delta;

import io.lakeviews.engine.spark.Scala;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Where rows are stored, and how their columns are named there.
 *
 * @param schema logical names, with Delta's column mapping in the fields' metadata
 * @param mapping Delta's column mapping mode
 */
public record Layout(Path root, StructType schema, List<String> partitionColumns, String mapping) {
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    private static final String COLUMN_ID = "delta.columnMapping.id";
    private static final String UNMAPPED = "none";

    public static Layout plain(Path root, StructType schema) {
        return new Layout(root, schema, List.of(), UNMAPPED);
    }

    public static Layout of(Path root, org.apache.spark.sql.delta.actions.Metadata metadata) {
        return new Layout(
                root,
                metadata.schema(),
                Scala.list(metadata.partitionColumns()),
                metadata.columnMappingMode().name());
    }

    public boolean isPartition(StructField field) {
        return partitionColumns.stream().anyMatch(field.name()::equalsIgnoreCase);
    }

    /** The column as a reader finds it in a file: by id only under that mapping. */
    public StructField forReading(StructField field) {
        return physical(field, mapping.equals("id"));
    }

    public StructField forWriting(StructField field) {
        return physical(field, !mapping.equals(UNMAPPED));
    }

    private StructField physical(StructField field, boolean withId) {
        Metadata declared = field.metadata();
        boolean mapped = !mapping.equals(UNMAPPED) && declared.contains(PHYSICAL_NAME);
        Metadata id = mapped && withId
                ? new MetadataBuilder()
                        .putLong("parquet.field.id", declared.getLong(COLUMN_ID))
                        .build()
                : Metadata.empty();
        return new StructField(
                mapped ? declared.getString(PHYSICAL_NAME) : field.name(),
                physical(field.dataType(), withId),
                true,
                id);
    }

    private DataType physical(DataType type, boolean withId) {
        if (type instanceof StructType struct) {
            return new StructType(Arrays.stream(struct.fields())
                    .map(field -> physical(field, withId))
                    .toArray(StructField[]::new));
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(physical(array.elementType(), withId), true);
        }
        if (type instanceof MapType map) {
            return new MapType(physical(map.keyType(), withId), physical(map.valueType(), withId), true);
        }
        return type;
    }
}
