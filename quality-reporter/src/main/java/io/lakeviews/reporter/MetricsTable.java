package io.lakeviews.reporter;

import static java.util.stream.Collectors.groupingBy;

import io.delta.kernel.Operation;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionBuilder;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.utils.CloseableIterable;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Each lakehouse's {@code dbo.sys_dq_metrics}: a row a refresh, with Fabric's columns. */
final class MetricsTable {
    private record Field(String name, DataType type, Function<Outcome, Object> value) {}

    private static final List<Field> FIELDS = List.of(
            new Field(
                    "Namespace",
                    StringType.STRING,
                    outcome -> NameContext.of(outcome.view()).toString()),
            new Field("MLVName", StringType.STRING, outcome -> outcome.view().table()),
            new Field("MLVID", StringType.STRING, Outcome::viewId),
            new Field(
                    "RefreshPolicy",
                    StringType.STRING,
                    outcome -> outcome.policy() == null
                            ? outcome.status()
                            : outcome.policy().label()),
            new Field(
                    "RefreshDate", DateType.DATE, outcome -> (int) outcome.day().toEpochDay()),
            new Field(
                    "RefreshTimestamp",
                    TimestampType.TIMESTAMP,
                    outcome -> ChronoUnit.MICROS.between(Instant.EPOCH, outcome.startedAt())),
            new Field("Message", StringType.STRING, Outcome::reason),
            new Field(
                    "TotalRowsProcessed",
                    LongType.LONG,
                    outcome -> outcome.counts().rowsProcessed()),
            new Field(
                    "TotalRowsDropped",
                    LongType.LONG,
                    outcome -> outcome.counts().rowsDropped()),
            new Field(
                    "TotalViolations",
                    LongType.LONG,
                    outcome -> outcome.counts().totalViolations()),
            new Field(
                    "ViolationsPerConstraint",
                    StringType.STRING,
                    outcome -> Json.write(outcome.counts().violationsByRule())));
    private static final StructType SCHEMA = new StructType(FIELDS.stream()
            .map(field -> new StructField(field.name(), field.type(), true))
            .toList());

    private final Lake lake;
    private final Engine kernel = DefaultEngine.create(hadoop());

    MetricsTable(Lake lake) {
        this.lake = lake;
    }

    private static Configuration hadoop() {
        Configuration settings = new Configuration();
        ExclusiveLogStore.kernelSettings().forEach(settings::set);
        return settings;
    }

    /** The rows are in the order of their places. Those that the table has from this writer are left out. */
    void append(String writer, List<MetricsQueue.Pending> rows) {
        rows.stream()
                .collect(groupingBy(row -> Lake.metricsTable(row.outcome().view())))
                .forEach((name, some) -> {
                    try {
                        if (Files.isDirectory(lake.lakehouse(NameContext.of(name)))) {
                            append(lake.table(name), writer, some);
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    private void append(Path location, String writer, List<MetricsQueue.Pending> pending) throws IOException {
        Disk.prepareFolder(DeltaLogFiles.log(location));
        Table table = Table.forPath(kernel, location.toString());
        boolean exists = DeltaLogFiles.head(location, SourceHead.MISSING).version() >= 0;
        long done = exists
                ? table.getLatestSnapshot(kernel)
                        .getLatestTransactionVersion(kernel, writer)
                        .orElse(0L)
                : 0;
        List<Outcome> rows = pending.stream()
                .filter(row -> row.place() > done)
                .map(MetricsQueue.Pending::outcome)
                .toList();
        if (rows.isEmpty()) {
            return;
        }
        TransactionBuilder builder = table.createTransactionBuilder(
                        kernel, "Lakeviews", exists ? Operation.WRITE : Operation.CREATE_TABLE)
                .withTransactionId(
                        kernel, writer, pending.get(pending.size() - 1).place());
        Transaction transaction = (exists ? builder : builder.withSchema(kernel, SCHEMA)).build(kernel);
        Row state = transaction.getTransactionState(kernel);
        ColumnVector[] columns = FIELDS.stream()
                .map(field -> DefaultGenericVector.fromArray(
                        field.type(), rows.stream().map(field.value()).toArray()))
                .toArray(ColumnVector[]::new);
        var batch = Utils.singletonCloseableIterator(
                new FilteredColumnarBatch(new DefaultColumnarBatch(rows.size(), SCHEMA, columns), Optional.empty()));
        var target = Transaction.getWriteContext(kernel, state, Map.of());
        // Kernel's own target folder is percent-encoded twice, and so another folder if the path has a space.
        var files = kernel.getParquetHandler()
                .writeParquetFiles(
                        location.toString(),
                        Transaction.transformLogicalData(kernel, state, batch, Map.of()),
                        target.getStatisticsColumns())
                .map(file -> new io.delta.kernel.utils.DataFileStatus(
                        file.getPath().replaceFirst(".*/", ""),
                        file.getSize(),
                        file.getModificationTime(),
                        file.getStatistics()));
        for (PostCommitHook hook : transaction
                .commit(
                        kernel,
                        CloseableIterable.inMemoryIterable(
                                Transaction.generateAppendActions(kernel, state, files, target)))
                .getPostCommitHooks()) {
            if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
                hook.threadSafeInvoke(kernel);
            }
        }
    }
}
