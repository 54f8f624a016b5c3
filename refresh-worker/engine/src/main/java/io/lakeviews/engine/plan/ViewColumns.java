package io.lakeviews.engine.plan;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Trees;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;

/** Makes a query's output fit for a Delta table. */
final class ViewColumns {
    private ViewColumns() {}

    /** The query with its values as they will be read back. */
    static LogicalPlan storable(LogicalPlan query, List<String> partitionColumns) {
        Set<Metadata> mixed = FixedWidth.mixedIn(query);
        return Plans.project(
                query,
                Plans.output(query).stream()
                        .map(column -> {
                            Expression value = Expressions.cast(column, storable(column.dataType()));
                            boolean partition = partitionColumns.stream().anyMatch(column.name()::equalsIgnoreCase);
                            // Delta has one spelling for an empty and a NULL partition value.
                            Expression stored = partition && value.dataType() instanceof StringType
                                    ? Expressions.onlyIf(
                                            new GreaterThan(new OctetLength(value), Expressions.literal(0)), value)
                                    : value;
                            Metadata width = FixedWidth.of(column.metadata());
                            return width.isEmpty()
                                    ? Expressions.as(stored, column.name())
                                    : Expressions.as(
                                            stored, column.name(), mixed.contains(width) ? Metadata.empty() : width);
                        })
                        .toList());
    }

    static StructType schema(LogicalPlan storable) {
        Set<String> seen = new HashSet<>();
        for (Attribute column : Plans.output(storable)) {
            if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
                throw invalid("The query has two columns named " + column.name() + ". Give one of them an alias.");
            }
            if (column.dataType()
                    .existsRecursively(type -> type instanceof AnsiIntervalType
                            || type instanceof CalendarIntervalType
                            || type instanceof TimeType)) {
                throw invalid("Delta cannot store " + column.name() + ", which is "
                        + column.dataType().sql() + ". Cast it to a number or a string.");
            }
        }
        return TableMetadata.withoutDeltaNotes(DataTypes.createStructType(Plans.output(storable).stream()
                .map(column -> DataTypes.createStructField(
                        column.name(), column.dataType().asNullable(), true, FixedWidth.of(column.metadata())))
                .toList()));
    }

    /** The ordinals of the columns that a clause names. */
    static List<Integer> find(StructType schema, List<String> names, String clause) {
        List<String> known = Arrays.stream(schema.fieldNames())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        return names.stream()
                .map(name -> {
                    int ordinal = known.indexOf(name.toLowerCase(Locale.ROOT));
                    if (ordinal < 0) {
                        throw invalid(clause + " names " + name + ", which the query does not select. Its columns are "
                                + String.join(", ", schema.fieldNames()) + ".");
                    }
                    return ordinal;
                })
                .distinct()
                .toList();
    }

    static List<String> partitioning(StructType schema, List<String> names) {
        List<StructField> fields = find(schema, names, "PARTITIONED BY").stream()
                .map(schema::apply)
                .toList();
        for (StructField field : fields) {
            DataType type = field.dataType();
            if (!(ValueSet.supports(type) || type instanceof NumericType || type instanceof BooleanType)) {
                throw invalid("A view cannot be partitioned by " + field.name() + ", which is " + type.sql()
                        + ". Use a number, a date or a string.");
            }
        }
        if (fields.size() == schema.length()) {
            throw invalid("PARTITIONED BY names every column. Leave at least one out.");
        }
        return fields.stream().map(StructField::name).toList();
    }

    private static DataType storable(DataType type) {
        return type.transformRecursively(
                Trees.<DataType>where(NullType.class::isInstance, untyped -> DataTypes.StringType));
    }

    private static LakeviewsException invalid(String message) {
        return new LakeviewsException(ViewError.INVALID_DEFINITION, message);
    }
}
