package io.lakeviews.engine;

import io.delta.kernel.Scan;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.Disk;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** Reads a table with Delta Kernel's default engine, which shares no code with our scans. */
public final class KernelReader {
    private static final Engine KERNEL = DefaultEngine.create(LocalDisk.hadoop());

    private KernelReader() {}

    public static List<List<Object>> rows(Path table) {
        Scan scan = TableManager.loadSnapshot(table.toString())
                .build(KERNEL)
                .getScanBuilder()
                .build();
        Row state = scan.getScanState(KERNEL);
        List<List<Object>> rows = new ArrayList<>();
        scan.getScanFiles(KERNEL)
                .forEachRemaining(files -> files.getRows()
                        .forEachRemaining(file -> Disk.unchecked(() -> {
                            var physical = KERNEL.getParquetHandler()
                                    .readParquetFiles(
                                            Utils.singletonCloseableIterator(
                                                    InternalScanFileUtils.getAddFileStatus(file)),
                                            ScanStateRow.getPhysicalDataReadSchema(state),
                                            Optional.empty())
                                    .map(read -> read.getData());
                            try (var batches = Scan.transformPhysicalData(KERNEL, state, file, physical)) {
                                batches.forEachRemaining(batch -> batch.getRows()
                                        .forEachRemaining(row -> rows.add(IntStream.range(
                                                        0, row.getSchema().length())
                                                .mapToObj(i -> value(row, i))
                                                .toList())));
                            }
                            return rows;
                        })));
        return rows;
    }

    private static Object value(Row row, int i) {
        DataType type = row.getSchema().at(i).getDataType();
        return row.isNullAt(i)
                ? null
                : switch (type instanceof DecimalType
                        ? "decimal"
                        : type instanceof io.delta.kernel.types.StringType ? "string" : type.toString()) {
                    case "decimal" -> row.getDecimal(i);
                    case "boolean" -> row.getBoolean(i);
                    case "integer" -> row.getInt(i);
                    case "long" -> row.getLong(i);
                    case "double" -> row.getDouble(i);
                    case "string" -> row.getString(i);
                    case "date" -> java.sql.Date.valueOf(LocalDate.ofEpochDay(row.getInt(i)));
                    case "timestamp" -> DateTimeUtils.toJavaTimestamp(row.getLong(i));
                    case "timestamp_ntz" -> DateTimeUtils.microsToLocalDateTime(row.getLong(i));
                    default -> throw new UnsupportedOperationException(type.toString());
                };
    }
}
