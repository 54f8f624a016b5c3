package io.lakeviews.engine.delta;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaColumnMapping$;
import org.apache.spark.sql.delta.DeltaConfigs$;
import org.apache.spark.sql.delta.actions.Format;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.schema.SchemaMergingUtils$;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The Delta metadata and protocol of a table that we write. */
public record TableMetadata(Metadata metadata, Protocol protocol) {
    public static final String DELETION_VECTORS = "delta.enableDeletionVectors";
    public static final String CHANGE_FEED = "delta.enableChangeDataFeed";
    static final Format PARQUET = new Format("parquet", Scala.scalaMap(Map.of()));

    private static final String MAPPING = "delta.columnMapping.mode";
    private static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
    private static final Set<String> FEED_COLUMNS = Set.of("_change_type", "_commit_version", "_commit_timestamp");

    /** Keeps the id of the existing table. See {@link #canKeep} for its files. */
    public static TableMetadata of(
            SparkSession session,
            Optional<TableState> existing,
            StructType schema,
            List<String> partitionColumns,
            @Nullable String comment,
            Map<String, String> properties) {
        Map<String, String> configuration = new TreeMap<>(validated(properties));
        configuration.putIfAbsent(DELETION_VECTORS, "true");
        Optional<Metadata> old = existing.map(TableState::metadata);
        // Delta cannot turn column mapping off again, or reuse a column id.
        existing.ifPresent(state -> Stream.of(MAPPING, MAX_COLUMN_ID)
                .filter(state.properties()::containsKey)
                .forEach(key -> configuration.put(key, state.properties().get(key))));
        // Columns that stay as they are keep their physical names.
        StructType columns = old.map(Metadata::schema)
                .filter(stored -> DeltaColumnMapping$.MODULE$
                        .dropColumnMappingMetadata(stored)
                        .equals(schema))
                .orElse(schema);
        Metadata metadata = new Metadata(
                old.map(Metadata::id).orElseGet(() -> UUID.randomUUID().toString()),
                null,
                comment,
                PARQUET,
                columns.json(),
                Scala.seq(partitionColumns),
                Scala.scalaMap(configuration),
                old.map(Metadata::createdTime).orElse(Option.apply(System.currentTimeMillis())));
        if (!metadata.columnMappingMode().name().equals("none")) {
            metadata = DeltaColumnMapping$.MODULE$.assignColumnIdAndPhysicalName(
                    metadata, old.orElse(metadata), false, false);
        }
        Protocol protocol = Features.of(session, metadata, existing.map(TableState::protocol));
        // These keys only ask for a protocol, and Delta does not store them.
        configuration.keySet().removeIf(key -> key.matches("delta\\.(feature\\..*|min(Reader|Writer)Version)"));
        configuration.putAll(Maps.filterKeys(Scala.map(metadata.configuration()), MAX_COLUMN_ID::equals));
        TableMetadata table = new TableMetadata(
                new Metadata(
                        metadata.id(),
                        null,
                        comment,
                        PARQUET,
                        metadata.schemaString(),
                        metadata.partitionColumns(),
                        Scala.scalaMap(configuration),
                        metadata.createdTime()),
                protocol);
        table.checkHonoured();
        Arrays.stream(schema.fieldNames())
                .filter(name -> table.isOn(CHANGE_FEED) && FEED_COLUMNS.contains(name.toLowerCase(Locale.ROOT)))
                .forEach(name -> {
                    throw new LakeviewsException(
                            ViewError.INVALID_DEFINITION,
                            "The change data feed needs the name " + name
                                    + " for itself. Give the view's column an alias.");
                });
        return table;
    }

    /** A struct brings along what its own table noted of its fields, such as their physical names and invariants. */
    public static StructType withoutDeltaNotes(StructType schema) {
        return SchemaMergingUtils$.MODULE$.transformColumns(schema, (path, field, resolver) -> {
            MetadataBuilder notes = new MetadataBuilder().withMetadata(field.metadata());
            Scala.list(field.metadata().map().keys()).stream()
                    .filter(key -> key.startsWith("delta."))
                    .forEach(notes::remove);
            return new StructField(field.name(), field.dataType(), field.nullable(), notes.build());
        });
    }

    /** Empty if the table declares features that it does not use, or lacks one that it does. */
    public static Optional<TableMetadata> ifFitting(TableState state) {
        return Optional.of(state).filter(Features::fit).map(TableMetadata::of);
    }

    public static TableMetadata of(TableState state) {
        TableMetadata table = new TableMetadata(state.metadata(), state.protocol());
        table.checkHonoured();
        return table;
    }

    /** False if some of the table's files have deletion vectors, which this protocol does not allow. */
    public boolean canKeep(TableState table) {
        return protocol.writerFeatureNames().contains(Features.DELETION_VECTORS)
                || table.files().values().stream().allMatch(file -> file.deleted() == null);
    }

    /**
     * The features that only the user may ask of the table's readers. A date can widen to a time without a zone, so a
     * table that lists reader features anyway takes that one when a column needs it.
     */
    public List<String> needingConsent(TableState table) {
        return Scala.list(protocol.readerFeatureNames()).stream()
                .filter(name -> !table.protocol().readerFeatureNames().contains(name))
                .filter(name -> !(name.equals(Features.NTZ) && table.protocol().supportsReaderFeatures()))
                .sorted()
                .toList();
    }

    public boolean isOn(String property) {
        return Boolean.parseBoolean(Scala.map(metadata.configuration()).get(property));
    }

    private static Map<String, String> validated(Map<String, String> properties) {
        try {
            return Scala.map(DeltaConfigs$.MODULE$.validateConfigurations(Scala.scalaMap(properties)));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    "Delta refuses the properties " + properties + ": " + e.getMessage(),
                    e);
        }
    }

    private void checkHonoured() {
        List<String> others = Features.foreign(protocol);
        if (!others.isEmpty() || isOn("delta.appendOnly")) {
            throw new LakeviewsException(
                    ViewError.UNSUPPORTED_TABLE_FEATURE,
                    "A view cannot have the Delta feature "
                            + (others.isEmpty() ? "appendOnly" : String.join(", ", others))
                            + ". Remove the property that turns it on.");
        }
    }
}
