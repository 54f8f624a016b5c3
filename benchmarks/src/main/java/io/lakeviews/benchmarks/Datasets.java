package io.lakeviews.benchmarks;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.lakeviews.cli.LocalServer;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** TPC-H and TPC-DS as Delta tables, from Trino's generators. They are made once, and copied for each run. */
final class Datasets {
    private static final int PARTS_PER_SCALE = 8;

    private Datasets() {}

    static List<String> tpch(Bench bench, double scale, Predicate<String> wanted) {
        List<String> names = TpchTable.getTables().stream()
                .map(TpchTable::getTableName)
                .filter(wanted)
                .toList();
        for (String name : names) {
            int parts = name.matches("nation|region") ? 1 : (int) Math.ceil(PARTS_PER_SCALE * scale);
            StructType schema = StructType.fromDDL(TpchTable.getTable(name).getColumns().stream()
                    .map(column -> column.getColumnName() + " "
                            + switch (column.getType().getBase()) {
                                case IDENTIFIER -> "BIGINT";
                                case INTEGER -> "INT";
                                case DATE -> "DATE";
                                case DOUBLE -> "DECIMAL(15,2)";
                                case VARCHAR -> "STRING";
                            })
                    .collect(joining(", ")));
            install(
                    bench,
                    "tpch-" + scale,
                    name,
                    () -> bench.spark.createDataFrame(
                            JavaSparkContext.fromSparkContext(bench.spark.sparkContext())
                                    .parallelize(
                                            IntStream.rangeClosed(1, parts)
                                                    .boxed()
                                                    .toList(),
                                            parts)
                                    .flatMap(part -> rows(TpchTable.getTable(name), scale, part, parts)),
                            schema));
        }
        return names;
    }

    static List<String> tpcds(Bench bench, double scale) {
        Session session = Session.getDefaultSession().withScale(scale);
        List<Table> tables = Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .toList();
        for (Table table : tables) {
            install(bench, "tpcds-" + scale, table.getName(), () -> {
                Stream<List<String>> generated = Streams.stream(
                                Results.constructResults(table, session.withTable(table)))
                        .map(rows -> rows.get(0));
                List<Row> rows = generated
                        .map(cells -> RowFactory.create(cells.toArray()))
                        .toList();
                Dataset<Row> texts = bench.spark.createDataFrame(
                        rows,
                        StructType.fromDDL(Arrays.stream(table.getColumns())
                                .map(column -> column.getName() + " STRING")
                                .collect(joining(", "))));
                return texts.select(Arrays.stream(table.getColumns())
                        .map(column -> functions
                                .col(column.getName())
                                .cast(
                                        switch (column.getType().getBase()) {
                                            case IDENTIFIER, INTEGER -> "INT";
                                            case DATE -> "DATE";
                                            case DECIMAL ->
                                                "DECIMAL("
                                                        + column.getType()
                                                                .getPrecision()
                                                                .orElseThrow() + ","
                                                        + column.getType()
                                                                .getScale()
                                                                .orElseThrow() + ")";
                                            case VARCHAR, CHAR, TIME -> "STRING";
                                        })
                                .as(column.getName()
                                        .replace("p_response_targe", "p_response_target")
                                        .replace("c_last_review_date_sk", "c_last_review_date")))
                        .toArray(org.apache.spark.sql.Column[]::new));
            });
        }
        return tables.stream().map(Table::getName).toList();
    }

    private static <E extends TpchEntity> Iterator<Row> rows(TpchTable<E> table, double scale, int part, int parts) {
        return Iterators.transform(
                table.createGenerator(scale, part, parts).iterator(),
                entity -> RowFactory.create(table.getColumns().stream()
                        .map(column -> value(column, entity))
                        .toArray()));
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(entity);
            case INTEGER -> column.getInteger(entity);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
            case VARCHAR -> column.getString(entity);
        };
    }

    private static void install(Bench bench, String dataset, String table, Supplier<Dataset<Row>> rows) {
        Path kept = LocalServer.launcher()
                .resolveSibling("target/benchmark-data")
                .resolve(dataset)
                .resolve(table);
        if (!Files.exists(DeltaLogFiles.commit(kept, 0))) {
            rows.get().write().format("delta").save(kept.toString());
        }
        Disk.unchecked(() ->
                org.apache.commons.io.file.PathUtils.copyDirectory(kept, Files.createDirectories(bench.table(table))));
    }
}
