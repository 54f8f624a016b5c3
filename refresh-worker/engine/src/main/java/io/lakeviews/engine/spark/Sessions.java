package io.lakeviews.engine.spark;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.remote.RemoteStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.classic.SparkSession;

/** The one Spark of this process, and its sessions. Thread-safe. */
public final class Sessions implements AutoCloseable {
    private static final int CACHED_SESSIONS = 64;
    private static final String BROADCAST_LIMIT = "spark.sql.autoBroadcastJoinThreshold";
    private static final int BROADCASTS_IN_HEAP = 64;

    private final SparkSession root;
    private final Map<String, String> operatorSettings;
    private final LoadingCache<Map<String, String>, SparkSession> bySettings;

    private Sessions(SparkSession root, Map<String, String> operatorSettings) {
        this.root = root;
        this.operatorSettings = Map.copyOf(operatorSettings);
        this.bySettings = Caffeine.newBuilder().maximumSize(CACHED_SESSIONS).build(settings -> open(root, settings));
    }

    /** The operator's {@code spark.*} settings override the defaults. */
    public static Sessions start(Path scratch, Map<String, String> operatorSettings) {
        SparkConf conf = new SparkConf(false);
        defaults(scratch).forEach(conf::set);
        Cluster.defaults(operatorSettings.get("spark.master")).forEach(conf::set);
        RemoteStore.configure(operatorSettings);
        // These call any Java method. A table's own CHECK or generated column could reach them past the guard.
        Stream.of("reflect", "try_reflect", "java_method")
                .forEach(name -> FunctionRegistry$.MODULE$.builtin().dropFunction(new FunctionIdentifier(name)));
        operatorSettings.forEach((key, value) -> {
            if (key.startsWith("spark.") || key.startsWith("fs.")) {
                conf.set(key.startsWith("fs.") ? "spark.hadoop." + key : key, value);
            }
        });
        return new Sessions(
                SparkSession.builder()
                        .config(conf)
                        .withExtensions(EarlyRule::install)
                        .getOrCreate(),
                operatorSettings);
    }

    /** The same Spark under other {@code mlv.*} settings. */
    public Sessions with(Map<String, String> settings) {
        return new Sessions(root, settings);
    }

    /** The Spark settings among a view's properties, under Spark's own keys and in their order. */
    public static Map<String, String> sparkSettings(Map<String, String> viewProperties) {
        Map<String, String> settings = new TreeMap<>();
        viewProperties.forEach((key, value) -> {
            if (key.startsWith(ViewProperties.SPARK_PREFIX)) {
                settings.put(key.substring(ViewProperties.PREFIX.length()), value);
            }
        });
        return settings;
    }

    /** Has the defaults and the operator's settings. Shared, so never change it. */
    public SparkSession root() {
        return root;
    }

    /** Shared by the views that have the same Spark settings, so never change it. */
    public SparkSession forView(Map<String, String> viewProperties) {
        return bySettings.get(sparkSettings(viewProperties));
    }

    /** The view's session, set up for plans over our own scans, which know the size of their rows in memory. */
    public SparkSession forJobs(Map<String, String> viewProperties) {
        Map<String, String> settings = sparkSettings(viewProperties);
        if (root.sparkContext().isLocal() && !operatorSettings.containsKey(BROADCAST_LIMIT)) {
            settings.putIfAbsent(
                    BROADCAST_LIMIT, Long.toString(Runtime.getRuntime().maxMemory() / BROADCASTS_IN_HEAP));
        }
        return bySettings.get(settings);
    }

    /** The view's session, set up to plan a query as a single task. */
    public SparkSession forOneTask(Map<String, String> viewProperties) {
        Map<String, String> settings = sparkSettings(viewProperties);
        settings.put("spark.sql.shuffle.partitions", "1");
        settings.put("spark.sql.leafNodeDefaultParallelism", "1");
        settings.put("spark.sql.adaptive.enabled", "false");
        settings.put("spark.sql.execution.usePartitionEvaluator", "true");
        settings.put("spark.sql.codegen.aggregate.map.twolevel.enabled", "false");
        return bySettings.get(settings);
    }

    /** The view's session, without the optimiser rules whose output cannot be maintained. */
    public SparkSession forPlanning(Map<String, String> viewProperties, List<String> excludedRules) {
        Map<String, String> settings = sparkSettings(viewProperties);
        settings.put("spark.sql.optimizer.excludedRules", String.join(",", excludedRules));
        return bySettings.get(settings);
    }

    /** The operator's {@code spark.*} and {@code mlv.*} settings, as given. */
    public Map<String, String> operatorSettings() {
        return operatorSettings;
    }

    @Override
    public void close() {
        root.stop();
    }

    private static SparkSession open(SparkSession root, Map<String, String> settings) {
        SparkSession session = root.newSession();
        settings.forEach((key, value) -> UserSettings.set(session, key, value));
        return session;
    }

    private static Map<String, String> defaults(Path scratch) {

        Map<String, String> conf = new TreeMap<>();
        conf.put("spark.app.name", "lakeviews");
        conf.put("spark.redaction.regex", "(?i)secret|password|token|[.]key");
        conf.put("spark.ui.enabled", "false");
        conf.put("spark.ui.showConsoleProgress", "false");
        conf.put("spark.ui.retainedJobs", "20");
        conf.put("spark.ui.retainedStages", "20");
        conf.put("spark.ui.retainedTasks", "200");
        conf.put("spark.sql.ui.retainedExecutions", "5");
        conf.put("spark.sql.ui.explainMode", "simple");
        conf.put("spark.scheduler.mode", "FAIR");
        conf.put("spark.locality.wait", "0");
        // Every sort and hash table starts by clearing a page.
        conf.put("spark.buffer.pageSize", "1m");
        conf.put("spark.sql.parquet.fieldId.read.enabled", "true");
        // A task that runs out of memory fails its query, and does not end the process.
        conf.put("spark.executor.killOnFatalError.depth", "0");
        conf.put("spark.local.dir", scratch.toAbsolutePath().toString());
        conf.put(
                "spark.sql.warehouse.dir",
                scratch.toAbsolutePath().resolve("warehouse").toString());
        // Per-session class loaders would give each session its own cache of generated code.
        conf.put("spark.sql.artifact.isolation.enabled", "false");
        conf.put("spark.sql.codegen.cache.maxEntries", "2000");
        conf.put("spark.sql.dataFrameQueryContext.enabled", "false");
        // In Spark 4.1.2 this rule can move a correlated subquery between a LIMIT and its ORDER BY, which is then lost.
        conf.put(
                "spark.sql.optimizer.excludedRules",
                "org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughLimitAndOffset");
        conf.put("spark.sql.ansi.enabled", "true");
        conf.put("spark.sql.session.timeZone", "UTC");
        conf.put("spark.sql.variable.substitute", "false");

        conf.put("spark.sql.sources.default", "delta");

        conf.put("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
        conf.put("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension");
        conf.put("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        ExclusiveLogStore.SCHEMES.forEach(
                scheme -> conf.put("spark.delta.logStore." + scheme + ".impl", ExclusiveLogStore.class.getName()));
        conf.put("spark.databricks.delta.snapshotPartitions", "1");
        conf.put("spark.databricks.delta.allFilesInCrc.verificationMode.forceOnNonUTC.enabled", "false");
        LocalDisk.HADOOP_SETTINGS.forEach((key, value) -> conf.put("spark.hadoop." + key, value));
        return conf;
    }
}
