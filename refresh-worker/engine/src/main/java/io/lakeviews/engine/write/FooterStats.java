package io.lakeviews.engine.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** Delta's file statistics, taken from what the Parquet writer has already counted. */
final class FooterStats {
    private static final int MAX_COLUMNS = 32;
    private static final int MAX_TEXT = 200;
    private static final long FIRST_MODERN_DAY = LocalDate.of(1900, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();

    private FooterStats() {}

    static String json(ParquetMetadata footer, StructType schema) {
        Map<String, Statistics<?>> columns = new HashMap<>();
        for (BlockMetaData block : footer.getBlocks()) {
            for (ColumnChunkMetaData chunk : block.getColumns()) {
                if (chunk.getPath().size() == 1) {
                    columns.merge(chunk.getPath().toArray()[0], chunk.getStatistics(), (all, more) -> {
                        all.mergeStatistics(more);
                        return all;
                    });
                }
            }
        }
        ObjectNode stats = JsonNodeFactory.instance.objectNode();
        stats.put(
                "numRecords",
                footer.getBlocks().stream()
                        .mapToLong(BlockMetaData::getRowCount)
                        .sum());
        ObjectNode min = stats.putObject("minValues");
        ObjectNode max = stats.putObject("maxValues");
        ObjectNode nulls = stats.putObject("nullCount");
        Arrays.stream(schema.fields()).limit(MAX_COLUMNS).forEach(field -> {
            Statistics<?> column = columns.get(field.name());
            if (column != null && column.isNumNullsSet()) {
                nulls.put(field.name(), column.getNumNulls());
                if (column.hasNonNullValue()) {
                    value(column.genericGetMin(), field.dataType()).ifPresent(value -> min.set(field.name(), value));
                    value(column.genericGetMax(), field.dataType()).ifPresent(value -> max.set(field.name(), value));
                }
            }
        });
        return stats.put("tightBounds", true).toString();
    }

    /** Empty for a value that readers might not take in the same order. */
    private static Optional<JsonNode> value(Object value, DataType type) {
        if (type instanceof IntegralType) {
            return Optional.of(LongNode.valueOf(((Number) value).longValue()));
        }
        if (type instanceof DecimalType decimal && value instanceof Number unscaled) {
            return Optional.of(new POJONode(new com.fasterxml.jackson.databind.util.RawValue(
                    BigDecimal.valueOf(unscaled.longValue(), decimal.scale()).toPlainString())));
        }
        if (type instanceof DateType) {
            return Optional.of((int) value)
                    .filter(FooterStats::isOrdinary)
                    .map(day -> TextNode.valueOf(LocalDate.ofEpochDay(day).toString()));
        }
        if (type instanceof TimestampType) {
            Instant time = DateTimeUtils.microsToInstant((long) value).truncatedTo(ChronoUnit.MILLIS);
            return isOrdinary(LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay())
                    ? Optional.of(TextNode.valueOf(time.toString()))
                    : Optional.empty();
        }
        if (type.equals(DataTypes.StringType)
                && value instanceof Binary text
                && text.length() <= MAX_TEXT
                && UTF8String.fromBytes(text.getBytes()).isValid()) {
            return Optional.of(TextNode.valueOf(text.toStringUsingUTF8()));
        }
        return Optional.empty();
    }

    private static boolean isOrdinary(long day) {
        return day >= FIRST_MODERN_DAY && day <= LAST_DAY;
    }
}
