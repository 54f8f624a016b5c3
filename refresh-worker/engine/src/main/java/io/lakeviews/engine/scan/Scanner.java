package io.lakeviews.engine.scan;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.ImmutableMap;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Limits;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.storage.LocalDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.immutable.Seq;

/** Plans reads of exactly the given files, skipping those that cannot matter. Thread-safe. */
public final class Scanner {
    /** Says where a stored row lies; see {@link Slice}. */
    public static final Attribute POSITION = Expressions.column("position", DataTypes.LongType);

    private static final Attribute KEEP =
            Expressions.column("keep", DataTypes.BooleanType).withNullability(false);
    /** In smaller files there is too little to skip to pay for a reader of its own. */
    private static final long SKIPPING_ROWS = 60_000;
    /** How many rows a looked-up value is taken to have. */
    private static final long ROWS_PER_VALUE = 100;

    private record ReaderKey(
            StructType data, StructType partition, List<Filter> filters, Map<String, String> options) {}

    /**
     * One read.
     *
     * @param fields the wanted columns of the layout's schema
     * @param columns what the plan calls them; {@link #POSITION} may follow
     * @param filters conditions that the caller applies afterwards
     */
    public record Request(
            Layout layout,
            List<Slice> slices,
            List<StructField> fields,
            List<Attribute> columns,
            Lookup lookup,
            List<Expression> filters) {
        private boolean wantsPositions() {
            return columns.size() > fields.size();
        }

        private ScanColumns asStored() {
            Map<Boolean, List<Integer>> byPartition = IntStream.range(0, fields.size())
                    .boxed()
                    .collect(Collectors.partitioningBy(i -> layout.isPartition(fields.get(i))));
            Map<Integer, ValueSet> lookups = new HashMap<>();
            for (int i = 0; i < fields.size(); i++) {
                int column = i;
                lookup.of(columns.get(i)).ifPresent(values -> lookups.put(column, values));
            }
            return new ScanColumns(
                    fields.stream().map(layout::forReading).toList(),
                    requireNonNull(byPartition.get(false)),
                    requireNonNull(byPartition.get(true)),
                    lookups);
        }
    }

    private final SparkSession session;
    private final LoadingCache<ReaderKey, scala.Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>>
            readers;

    private final ColumnCache cache;
    private final Limits limits;

    public Scanner(SparkSession session, Map<String, String> settings) {
        this.cache = new ColumnCache(settings, this::readWhole);
        this.limits = Limits.from(settings);
        this.session = session;
        this.readers = Caffeine.newBuilder()
                .maximumSize(300)
                .build(key -> new ParquetFileFormat()
                        .buildReaderWithPartitionValues(
                                session,
                                key.data(),
                                key.partition(),
                                key.data(),
                                Scala.seq(key.filters()),
                                Scala.scalaMap(ImmutableMap.<String, String>builder()
                                        .putAll(key.options())
                                        .put("returning_batch", "true")
                                        .buildOrThrow()),
                                new Configuration(LocalDisk.hadoop())));
    }

    /** Loads what recent scans missed in memory. Call it from one thread, when nobody waits for it. */
    public void fillCache(BooleanSupplier stopping) {
        cache.fill(stopping);
    }

    /** By the settings of the active session, as Spark reads a table. */
    public LogicalPlan scan(Request request) {
        ScanColumns columns = request.asStored();
        List<SliceReader.Part> parts = parts(request, columns);
        Map<String, String> options = calendarOptions();
        CachedRows cached = options.isEmpty()
                ? CachedRows.find(cache, limits, request.layout().root(), parts, columns)
                : new CachedRows(columns, List.of(), parts);
        List<InternalRow> rows = cached.rows(request.wantsPositions());
        LogicalPlan inMemory = Plans.local(request.columns(), rows);
        if (cached.missing().isEmpty()) {
            return inMemory;
        }
        LogicalPlan inFiles = read(request, columns, cached.missing(), options);
        return rows.isEmpty() ? inFiles : Plans.union(List.of(inMemory, inFiles));
    }

    /** How to read old dates, where the active session differs from the one that fills the cache. */
    private Map<String, String> calendarOptions() {
        Map<String, String> options = new HashMap<>();
        for (String option : List.of("datetimeRebaseMode", "int96RebaseMode")) {
            String key = "spark.sql.parquet." + option + "InRead";
            String mode = SQLConf.get().getConfString(key);
            if (!mode.equalsIgnoreCase(session.sessionState().conf().getConfString(key))) {
                options.put(option, mode.toUpperCase(Locale.ROOT));
            }
        }
        return options;
    }

    /** The files that may hold wanted rows. */
    private static List<SliceReader.Part> parts(Request request, ScanColumns columns) {
        Predicate<InternalRow> wantedPartition = partitionFilter(request, columns.partition(), columns.lookups());
        List<StructField> partition = columns.partitionFields();
        List<StructField> data = columns.dataFields();
        Map<Integer, ValueSet> lookups = columns.dataLookups();
        List<SliceReader.Part> parts = new ArrayList<>();
        for (Slice slice : request.slices()) {
            InternalRow values = partitionValues(slice.file(), partition);
            if (wantedPartition.test(values)
                    && lookups.entrySet().stream()
                            .allMatch(lookup ->
                                    lookup.getValue().mayBeIn(slice.file().statistics(), data.get(lookup.getKey())))) {
                parts.add(new SliceReader.Part(slice, values, 0, slice.file().size()));
            }
        }
        return parts;
    }

    private LogicalPlan read(
            Request request, ScanColumns columns, List<SliceReader.Part> parts, Map<String, String> options) {
        boolean positions = request.wantsPositions();
        boolean vectors = parts.stream()
                .anyMatch(part ->
                        part.slice().only() != null || part.slice().file().deleted() != null);
        List<StructField> read = new ArrayList<>(columns.dataFields());
        if (positions || vectors) {
            read.add(new StructField(
                    ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME(), DataTypes.LongType, true, Metadata.empty()));
        }
        boolean large = parts.stream().anyMatch(part -> part.slice().file().physicalRows() > SKIPPING_ROWS);
        var parquet = readers.get(new ReaderKey(
                DataTypes.createStructType(read),
                DataTypes.createStructType(columns.partitionFields()),
                large ? pushedFilters(request, columns) : List.of(),
                options));
        var reader = new SliceReader.Factory(
                request.layout().root().toString(),
                parquet,
                columns.order(read.size()),
                positions || vectors ? columns.data().size() : -1,
                positions,
                columns.lookups());
        return plan(
                request.columns(), parts, reader, vectors || !columns.lookups().isEmpty());
    }

    private PartitionReader<ColumnarBatch> readWhole(Path table, DataFile file, StructField column) {
        var parquet = readers.get(new ReaderKey(new StructType().add(column), new StructType(), List.of(), Map.of()));
        var whole =
                new SliceReader.Part(new Slice(file.withDeleted(null), null, 0), InternalRow.empty(), 0, file.size());
        return new SliceReader.Factory(table.toString(), parquet, List.of(0), -1, false, Map.of())
                .createColumnarReader(new SliceReader.Task(List.of(whole)));
    }

    private LogicalPlan plan(
            List<Attribute> columns, List<SliceReader.Part> parts, SliceReader.Factory reader, boolean marked) {
        long opened = parts.stream()
                .mapToLong(part -> part.slice().file().physicalRows())
                .sum();
        long held = parts.stream().mapToLong(part -> part.slice().rows()).sum();
        OptionalLong values = reader.lookups().values().stream()
                .mapToLong(set -> set.size() + 1)
                .max();
        long expected =
                values.isEmpty() ? held : Math.min(held, Math.max(held / 20, values.getAsLong() * ROWS_PER_VALUE));
        List<Attribute> output = Plans.concat(columns, List.of(KEEP));
        SliceScan scan = new SliceScan(
                Plans.schema(output), parts, reader, session.sparkContext().defaultParallelism(), opened, expected);
        Seq<AttributeReference> references =
                Scala.seq(output.stream().map(AttributeReference.class::cast).toList());
        LogicalPlan leaf = new DataSourceV2ScanRelation(
                new DataSourceV2Relation(
                        scan,
                        references,
                        Option.empty(),
                        Option.empty(),
                        CaseInsensitiveStringMap.empty(),
                        Option.empty()),
                scan,
                references,
                Option.empty(),
                Option.empty());
        return Plans.project(
                marked ? new org.apache.spark.sql.catalyst.plans.logical.Filter(KEEP, leaf) : leaf, columns);
    }

    private static Predicate<InternalRow> partitionFilter(
            Request request, List<Integer> partition, Map<Integer, ValueSet> lookups) {
        if (partition.isEmpty()) {
            return values -> true;
        }
        List<Attribute> columns = partition.stream().map(request.columns()::get).toList();
        AttributeSet known = AttributeSet.apply(Scala.<Expression>seq(columns));
        Expression condition = Expressions.all(request.filters().stream()
                        .filter(filter -> filter.references().subsetOf(known)
                                && !SubqueryExpression.hasSubquery(filter)
                                && filter.deterministic())
                        .toList())
                .orElse(Expressions.literal(true));
        Expression filter = Expressions.bind(condition, columns);
        return values -> Objects.equals(filter.eval(values), true)
                && IntStream.range(0, partition.size()).allMatch(i -> {
                    ValueSet set = lookups.get(partition.get(i));
                    return set == null
                            || set.contains(values.get(i, columns.get(i).dataType()));
                });
    }

    private static List<Filter> pushedFilters(Request request, ScanColumns columns) {
        Map<ExprId, Expression> physical = new HashMap<>();
        List<Expression> conditions = new ArrayList<>(request.filters());
        for (int i : columns.data()) {
            Attribute column = request.columns().get(i);
            // A widened column has another type in its older files.
            if (!request.fields().get(i).metadata().contains("delta.typeChanges")) {
                physical.put(
                        column.exprId(), column.withName(columns.stored().get(i).name()));
                Optional.ofNullable(columns.lookups().get(i))
                        .flatMap(values -> values.range(column))
                        .ifPresent(conditions::add);
            }
        }
        return conditions.stream()
                .filter(condition -> Scala.list(condition.references()).stream()
                        .allMatch(column -> physical.containsKey(column.exprId())))
                .map(condition -> Trees.rewrite(
                        condition,
                        part -> part instanceof Attribute column ? physical.getOrDefault(column.exprId(), part) : part))
                .flatMap(condition ->
                        Scala.optional(DataSourceStrategy$.MODULE$.translateFilter(condition, false)).stream())
                .toList();
    }

    /** As delta-spark reads them: a time with no zone is in the session's, and a text that does not fit is NULL. */
    private static InternalRow partitionValues(DataFile file, List<StructField> columns) {
        return new GenericInternalRow(columns.stream()
                .map(column -> {
                    String text = file.partition().get(column.name());
                    return text == null || text.isEmpty()
                            ? null
                            : new Cast(
                                            Expressions.literal(text),
                                            column.dataType(),
                                            Option.apply(SQLConf.get().sessionLocalTimeZone()),
                                            EvalMode.LEGACY())
                                    .eval(InternalRow.empty());
                })
                .toArray());
    }
}
