package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.Slice;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.lake.Places;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Plans the read of Parquet files as rows of a landing table. */
final class ParquetLoader {
    private ParquetLoader() {}

    /** Files with the same columns are read together. What is constant in a file goes in as a partition value. */
    static LogicalPlan rows(Scanner scanner, Map<FileSurvey, Long> loads, StructType stored, Instant loadedAt) {
        Map<List<StructField>, List<DataFile>> bySchema = new LinkedHashMap<>();
        Map<List<StructField>, List<String>> constants = new HashMap<>();
        loads.forEach((survey, id) -> {
            SourceFile file = survey.file();
            Map<String, @Nullable String> values = new LinkedHashMap<>(Map.of(
                    LandingSchema.FILE,
                    file.shown(),
                    LandingSchema.LOAD,
                    id.toString(),
                    LandingSchema.LOADED_AT,
                    loadedAt.toString()));
            survey.columns().stream()
                    .filter(column -> column.declared() == null)
                    .forEach(column ->
                            values.put(column.name(), file.folderValues().get(column.name())));
            List<StructField> fields = Stream.concat(
                            survey.columns().stream()
                                    .filter(column -> column.declared() != null)
                                    .map(column -> DataTypes.createStructField(
                                            column.name(), DataType.fromJson(column.declared()), true)),
                            values.keySet().stream()
                                    .sorted()
                                    .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true)))
                    .toList();
            constants.put(fields, List.copyOf(values.keySet()));
            bySchema.computeIfAbsent(fields, same -> new ArrayList<>())
                    .add(new DataFile(
                            Places.of(file.location()).toUri().toString(),
                            values,
                            file.size(),
                            file.modified().toEpochMilli(),
                            null,
                            null));
        });
        return Plans.union(bySchema.entrySet().stream()
                .map(group -> {
                    StructType schema = DataTypes.createStructType(group.getKey());
                    Layout layout =
                            new Layout(Path.of("/"), schema, requireNonNull(constants.get(group.getKey())), "none");
                    return conformed(
                            scanner.scan(new Scanner.Request(
                                    layout,
                                    Slice.whole(group.getValue()),
                                    group.getKey(),
                                    Plans.columns(schema),
                                    Lookup.EVERYTHING,
                                    List.of())),
                            stored);
                })
                .toList());
    }

    /** Matches columns by name, and fills the missing ones with NULL. */
    static LogicalPlan conformed(LogicalPlan rows, StructType stored) {
        return Plans.project(
                rows,
                Arrays.stream(stored.fields())
                        .map(field -> Expressions.as(
                                Plans.output(rows).stream()
                                        .filter(column -> ColumnProfile.key(column.name())
                                                .equals(ColumnProfile.key(field.name())))
                                        .findFirst()
                                        .map(column -> Expressions.cast(column, field.dataType()))
                                        .orElse(Expressions.nullOf(field.dataType())),
                                field.name()))
                        .toList());
    }
}
