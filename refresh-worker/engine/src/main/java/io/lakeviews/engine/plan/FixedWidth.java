package io.lakeviews.engine.plan;

import com.google.common.collect.Streams;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnionBase;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils$;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;

/** Spark keeps a {@code CHAR(n)} as a string, notes the width in the column's metadata, and pads it when it is read. */
final class FixedWidth {
    private FixedWidth() {}

    /** Only that note; empty for a column with no {@code CHAR} in it. */
    static Metadata of(Metadata column) {
        return Scala.optional(CharVarcharUtils.getRawType(column))
                .filter(type -> type.existsRecursively(CharType.class::isInstance))
                .map(type -> new MetadataBuilder()
                        .putString(
                                CharVarcharUtils$.MODULE$.CHAR_VARCHAR_TYPE_STRING_METADATA_KEY(), type.catalogString())
                        .build())
                .orElse(Metadata.empty());
    }

    /** The notes that need not be true of the query's rows: a union takes those of its first branch. */
    static Set<Metadata> mixedIn(LogicalPlan query) {
        Set<Metadata> mixed = new HashSet<>();
        Trees.nodes(query).stream()
                .filter(UnionBase.class::isInstance)
                .forEach(union -> Scala.list(union.children())
                        .forEach(branch -> Streams.forEachPair(
                                Plans.output(union).stream(), Plans.output(branch).stream(), (all, own) -> {
                                    if (!of(all.metadata()).equals(of(own.metadata()))) {
                                        mixed.add(of(all.metadata()));
                                    }
                                })));
        return mixed;
    }
}
