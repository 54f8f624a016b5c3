package io.lakeviews.engine.delta;

import com.google.common.collect.Sets;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DomainMetadataTableFeature$;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.actions.Protocol$;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import scala.Option;

/** Which Delta features a table of ours declares: those that it uses, since each one shuts some readers out. */
final class Features {
    static final String DELETION_VECTORS = "deletionVectors";
    static final String NTZ = "timestampNtz";
    private static final String COLLATIONS = "collations";
    private static final int FEATURE_READER = 3;
    private static final int FEATURE_WRITER = 7;

    /** These say only how the live files are written, so they can go when no such file is left. */
    private static final Set<String> REMOVABLE =
            Set.of(DELETION_VECTORS, NTZ, COLLATIONS, "variantType", "variantType-preview");

    private static final Set<String> HONOURED = Sets.union(
            REMOVABLE,
            Set.of(
                    "appendOnly",
                    "invariants",
                    "checkConstraints",
                    "generatedColumns",
                    "changeDataFeed",
                    "columnMapping",
                    "domainMetadata",
                    "typeWidening",
                    "vacuumProtocolCheck",
                    "v2Checkpoint",
                    "collations-preview"));

    private Features() {}

    static Protocol of(SparkSession session, Metadata metadata, Optional<Protocol> existing) {
        Protocol needed = Protocol$.MODULE$
                .forNewTable(session, Option.apply(metadata))
                .merge(Scala.seq(List.of(Protocol$.MODULE$.forTableFeature(DomainMetadataTableFeature$.MODULE$))));
        Protocol merged =
                existing.map(old -> old.merge(Scala.seq(List.of(needed)))).orElse(needed);
        Set<String> writers = new TreeSet<>(Scala.list(merged.writerFeatureNames()));
        writers.removeIf(
                name -> REMOVABLE.contains(name) && !needed.writerFeatureNames().contains(name));
        // delta-spark does not know this feature.
        if (isCollated(metadata)) {
            writers.add(COLLATIONS);
        }
        List<String> readers = Scala.list(merged.readerFeatureNames()).stream()
                .filter(writers::contains)
                .toList();
        int reader = merged.minReaderVersion() < FEATURE_READER
                ? merged.minReaderVersion()
                : readers.isEmpty() ? 1 : readers.equals(List.of("columnMapping")) ? 2 : FEATURE_READER;
        return new Protocol(
                reader,
                FEATURE_WRITER,
                Option.when(
                        reader == FEATURE_READER,
                        () -> Scala.<String>seq(readers).toSet()),
                Option.apply(Scala.<String>seq(writers).toSet()));
    }

    /** A quick look for what an earlier release declared wrongly. */
    static boolean fit(TableState table) {
        var declared = table.protocol().writerFeatureNames();
        return declared.contains(NTZ) == table.metadata().schema().existsRecursively(TimestampNTZType.class::isInstance)
                && declared.contains(COLLATIONS) == isCollated(table.metadata())
                && declared.contains(DELETION_VECTORS)
                        == Boolean.parseBoolean(table.properties().get(TableMetadata.DELETION_VECTORS));
    }

    /** Those whose rules our writer does not follow. */
    static List<String> foreign(Protocol protocol) {
        return Scala.list(protocol.writerFeatureNames()).stream()
                .filter(feature -> !HONOURED.contains(feature))
                .sorted()
                .toList();
    }

    private static boolean isCollated(Metadata metadata) {
        return metadata.schema()
                .existsRecursively(type -> type instanceof StringType text && !text.isUTF8BinaryCollation());
    }
}
