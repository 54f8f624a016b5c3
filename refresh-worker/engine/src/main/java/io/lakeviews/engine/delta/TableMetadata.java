package io.lakeviews.engine.delta;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeletionVectorsTableFeature$;
import org.apache.spark.sql.delta.DeltaColumnMapping$;
import org.apache.spark.sql.delta.DeltaConfigs$;
import org.apache.spark.sql.delta.DomainMetadataTableFeature$;
import org.apache.spark.sql.delta.TimestampNTZTableFeature$;
import org.apache.spark.sql.delta.actions.Format;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.actions.Protocol$;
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
    private static final Set<String> HONOURED_FEATURES = Set.of(
            "appendOnly",
            "invariants",
            "checkConstraints",
            "generatedColumns",
            "changeDataFeed",
            "columnMapping",
            "deletionVectors",
            "domainMetadata",
            "timestampNtz",
            "variantType",
            "variantType-preview",
            "typeWidening",
            "vacuumProtocolCheck",
            "v2Checkpoint",
            "collations",
            "collations-preview");

    /** Keeps the id of the existing table, and never lowers its protocol. */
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
        Protocol needed = Protocol$.MODULE$
                .forNewTable(session, Option.apply(metadata))
                .merge(Scala.seq(List.of(Protocol$.MODULE$.forTableFeature(DomainMetadataTableFeature$.MODULE$))));
        // A source's date may later widen to a timestamp without a zone, and a refresh must not raise the reader
        // protocol. So a table that has reader features anyway starts with that one.
        Protocol protocol = existing.map(state -> state.protocol().merge(Scala.seq(List.of(needed))))
                .orElse(
                        needed.isFeatureSupported(DeletionVectorsTableFeature$.MODULE$)
                                ? needed.withFeature(TimestampNTZTableFeature$.MODULE$)
                                : needed);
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
        return table;
    }

    public static TableMetadata of(TableState state) {
        TableMetadata table = new TableMetadata(state.metadata(), state.protocol());
        table.checkHonoured();
        return table;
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
        List<String> others = Scala.list(protocol.writerFeatureNames()).stream()
                .filter(feature -> !HONOURED_FEATURES.contains(feature))
                .sorted()
                .toList();
        if (!others.isEmpty() || isOn("delta.appendOnly")) {
            throw new LakeviewsException(
                    ViewError.UNSUPPORTED_TABLE_FEATURE,
                    "A view cannot have the Delta feature "
                            + (others.isEmpty() ? "appendOnly" : String.join(", ", others))
                            + ". Remove the property that turns it on.");
        }
    }
}
