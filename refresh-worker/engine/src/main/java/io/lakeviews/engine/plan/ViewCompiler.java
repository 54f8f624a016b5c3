package io.lakeviews.engine.plan;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.RefreshHint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.dataframes.DataFrameQuery;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.SourceTable;
import io.lakeviews.engine.incremental.ComputeWhole;
import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.incremental.FullRefreshNeeded;
import io.lakeviews.engine.incremental.Operator;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.incremental.ReadSource;
import io.lakeviews.engine.incremental.RecomputeAffectedKeys;
import io.lakeviews.engine.incremental.Stage;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** Turns a definition into a {@link ViewPlan}, and keeps the plans. Thread-safe. */
public final class ViewCompiler {
    private static final int KEPT_PLANS = 5000;

    private static final List<String> EXCLUDED_RULES = Stream.of(
                    "catalyst.optimizer.LimitPushDown",
                    "catalyst.optimizer.LimitPushDownThroughWindow",
                    "catalyst.optimizer.PushProjectionThroughLimitAndOffset",
                    "catalyst.optimizer.MergeScalarSubqueries",
                    "catalyst.optimizer.InjectRuntimeFilter",
                    "execution.dynamicpruning.PartitionPruning")
            .map(rule -> "org.apache.spark.sql." + rule)
            .toList();

    private record Text(String query, NameContext context, Map<String, String> settings) {}

    private record Key(ViewDefinition view, Map<String, String> properties, List<String> schemas) {}

    private record Compiled(ViewPlan plan, Instant clock, ClockUse bound) {
        boolean holdsAt(Instant now) {
            return bound == ClockUse.NONE
                    || (bound == ClockUse.DATE
                            && plan.clock().date(now).equals(plan.clock().date(clock)));
        }
    }

    private final Sessions sessions;
    private final Cache<Text, List<TableName>> names =
            Caffeine.newBuilder().maximumSize(KEPT_PLANS).build();
    private final Cache<Key, Compiled> plans =
            Caffeine.newBuilder().maximumSize(KEPT_PLANS).build();

    public ViewCompiler(Sessions sessions) {
        this.sessions = sessions;
    }

    /** The tables that the query names, in the order of their first mention. */
    public List<TableName> sourceNames(ViewDefinition view, Map<String, String> properties) {
        return names.get(
                new Text(
                        requireNonNullElse(view.query(), "SELECT *"),
                        view.context(),
                        Sessions.sparkSettings(properties)),
                text -> {
                    SparkSession session = sessions.forView(properties);
                    return session.withActive(() -> ViewQuery.sources(session, text.query(), text.context()));
                });
    }

    /** The sources are in the order of {@link #sourceNames}; a file view has just its landing table. */
    public ViewPlan compile(
            ViewDefinition view, Map<String, String> properties, List<SourceTable> sources, Instant clock) {
        Key key = new Key(
                view,
                properties,
                sources.stream()
                        .map(source -> source.state().metadata().schemaString()
                                + source.state().metadata().partitionColumns())
                        .toList());
        Compiled known = plans.getIfPresent(key);
        if (known == null || !known.holdsAt(clock)) {
            SparkSession session = sessions.forPlanning(properties, EXCLUDED_RULES);
            known = session.withActive(() -> compile(session, view, properties, sources, clock));
            plans.put(key, known);
        }
        return known.plan();
    }

    /** The query as plain Spark would run it over other readers of the same sources, less the dropped rows. */
    public static LogicalPlan plain(
            SparkSession session,
            ViewDefinition view,
            ViewPlan plan,
            List<SourceTable> sources,
            IntFunction<LogicalPlan> reader,
            Instant clock) {
        LogicalPlan rows =
                ViewColumns.storable(ViewQuery.analyse(session, view, sources, reader), plan.partitionColumns());
        for (Constraint rule : view.constraints()) {
            if (rule.action() == Constraint.Action.DROP) {
                Expression passes = ViewQuery.condition(session, view, rule);
                rows = new Filter(
                        new Or(passes, Checks.exempt(Plans.output(rows), ViewQuery.corruptRecordColumn(view))), rows);
            }
        }
        return new BoundClock(clock).bind(ClockSpellings.wordsAsFunctions(SqlText.analyse(session, rows)));
    }

    private Compiled compile(
            SparkSession session,
            ViewDefinition view,
            Map<String, String> properties,
            List<SourceTable> sources,
            Instant instant) {
        if (!Boolean.parseBoolean(EngineSetting.PYTHON.in(sessions.operatorSettings()))
                && DataFrameQuery.of(view.query())
                        .filter(DataFrameQuery::runsPython)
                        .isPresent()) {
            throw new LakeviewsException(
                    ViewError.UDF_IN_VIEW,
                    "The view runs Python, which this worker does not allow. Start it with --spark-connect, or set mlv.python.enabled.");
        }
        SourceReads reads = new SourceReads(session);
        LogicalPlan query = ViewColumns.storable(
                ClockSpellings.simplest(reads.asLeaves(
                        ViewQuery.analyse(session, view, sources, i -> SourceReads.table(i, sources.get(i))))),
                view.partitionColumns());
        StructType schema = ViewColumns.schema(query);
        List<Integer> stamps = ViewColumns.find(
                schema,
                Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToList(properties.getOrDefault(ViewProperties.STAMP_COLUMNS, "")),
                ViewProperties.STAMP_COLUMNS);
        BoundClock clock = new BoundClock(instant);
        Checks checks = Checks.of(session, schema, view, properties, clock);
        ZoneId zone = DateTimeUtils.getZoneId(session.sessionState().conf().sessionLocalTimeZone());
        LogicalPlan inlined = inlined(query);
        Volatility volatility = Volatility.of(inlined, stamps, checks, zone);
        Optional<Explained> alwaysFull = volatility.alwaysFull();
        LogicalPlan optimised = reads.narrowed(optimise(session, properties, clock.bind(inlined)));
        Operator root = new ComputeWhole(optimised, reads::of);
        if ("full".equals(properties.get(ViewProperties.REFRESH_POLICY))) {
            alwaysFull = Optional.of(new Explained(Reason.POLICY_FULL, ViewProperties.REFRESH_POLICY + " is full."));
        }
        try {
            root = alwaysFull.isPresent() ? root : maintained(new OperatorBuilder(reads).build(optimised));
        } catch (FullRefreshNeeded e) {
            alwaysFull = Optional.of(e.explained());
        }
        // A stamp is not reproducible, so a stage cannot find its rows in the view.
        List<Stage> stages = root.tree().stream()
                .skip(stamps.isEmpty() ? 1 : 0)
                .filter(Stage.class::isInstance)
                .map(Stage.class::cast)
                .toList();
        Fingerprint fingerprint = Fingerprint.of(
                view,
                properties,
                session,
                List.of(
                        schema.json(),
                        stages.stream().map(stage -> Pass.schema(stage).json()).toList(),
                        columnsRead(root, sources, zone)),
                ColumnOrigins.of(
                        stages,
                        optimised,
                        clock.use() == ClockUse.NONE
                                || (clock.use() == ClockUse.DATE
                                        && volatility.clock().readsDate())));
        ViewPlan plan = new ViewPlan(
                root,
                stages,
                schema,
                ViewColumns.partitioning(schema, view.partitionColumns()),
                checks,
                stamps,
                Stream.concat(
                                view.hints().stream(),
                                view.checks().stream()
                                        .filter(check -> check.kind() == ViewCheck.Kind.UNIQUE)
                                        .map(check -> new RefreshHint(check.name(), check.columns())))
                        .map(key -> new ViewPlan.UniqueKey(
                                key.name(), ViewColumns.find(schema, key.columns(), "The key " + key.name())))
                        .toList(),
                volatility.clock(),
                alwaysFull,
                !stages.isEmpty() && Trees.expressions(query).anyMatch(OuterReference.class::isInstance),
                fingerprint);
        return new Compiled(plan, instant, clock.use());
    }

    /** In Spark 4.1.2 two optimisations crash on a correlated subquery beside a union. All other queries gain by them. */
    private LogicalPlan optimise(SparkSession session, Map<String, String> properties, LogicalPlan query) {
        try {
            return session.sessionState().optimizer().execute(query);
        } catch (NoSuchElementException e) {
            Map<String, String> plainer = new HashMap<>(properties);
            plainer.put(ViewProperties.SPARK_PREFIX + "sql.constraintPropagation.enabled", "false");
            SparkSession without = sessions.forPlanning(
                    plainer,
                    Plans.concat(
                            EXCLUDED_RULES,
                            List.of("org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion")));
            return without.withActive(() -> without.sessionState().optimizer().execute(query));
        }
    }

    private static Operator maintained(Operator root) {
        for (Operator operator : root.tree()) {
            if (operator instanceof RecomputeAffectedKeys stage
                    && stage.inputKeys().isEmpty()
                    && ReadSource.allBeneath(stage.input(), root)) {
                throw new FullRefreshNeeded(Reason.NO_KEY, stage.noKey());
            }
        }
        return root;
    }

    private static LogicalPlan inlined(LogicalPlan query) {
        // Spark evaluates a random CTE once, however often it is named.
        return query.deterministic() ? new InlineCTE(true, false).apply(query) : query;
    }

    private static List<String> columnsRead(Operator root, List<SourceTable> sources, ZoneId zone) {
        return root.tree().stream()
                .filter(ReadSource.class::isInstance)
                .map(ReadSource.class::cast)
                .flatMap(read -> {
                    Layout layout = sources.get(read.source()).state().layout();
                    return read.fields(layout).stream()
                            .map(field -> read.source() + ":" + field.name() + ":"
                                    + DataTypes.createStructType(List.of(layout.forReading(field)))
                                            .json() + howRead(layout, field, zone));
                })
                .distinct()
                .sorted()
                .toList();
    }

    /** What else than its type gives a column its values. Empty for most, as it was in the first release. */
    private static String howRead(Layout layout, StructField field, ZoneId zone) {
        Metadata width = FixedWidth.of(field.metadata());
        boolean zoned = layout.isPartition(field)
                && field.dataType() instanceof TimestampType
                && !zone.normalized().equals(ZoneOffset.UTC);
        return (width.isEmpty() ? "" : width.json()) + (zoned ? zone : "");
    }
}
