package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.KernelReader;
import io.lakeviews.engine.SparkEngine;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.storage.LocalDisk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random views under random histories, against plain Spark. {@code -Drandom.refreshes=N} runs on until N incremental
 * refreshes have passed on each path, starting at {@code -Drandom.seed}; {@code -Drandom.cached=N} sets that for one path.
 */
class RandomRefreshTest {
    private static final int VIEWS = 40;

    @ParameterizedTest
    @CsvSource({"small-change, 45, 0", "distributed, 15, 1000002", "cached, 25, 2000001"})
    void matchesFullRecompute(String path, int refreshes, long firstSeed) {
        SparkEngine engine = switch (path) {
            case "distributed" -> TestSpark.DISTRIBUTED;
            case "cached" -> TestSpark.CACHING;
            default -> TestSpark.ENGINE;
        };
        int wanted = Integer.getInteger("random." + path, Integer.getInteger("random.refreshes", refreshes));
        long seed = Long.getLong("random.seed", 1) + firstSeed;
        Multiset<RefreshPolicy> passed = EnumMultiset.create(RefreshPolicy.class);
        for (; passed.count(RefreshPolicy.INCREMENTAL) < wanted; seed++) {
            Scenario scenario = new Scenario(seed, new TestLake(engine));
            try {
                scenario.run(Math.min(wanted - passed.count(RefreshPolicy.INCREMENTAL), 130));
                passed.addAll(scenario.passed);
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        "Seed " + seed + " fails after:\n" + String.join(";\n", scenario.script) + ";\n-- "
                                + scenario.current + "\n" + e.getMessage(),
                        e);
            }
            System.out.println(path + " path, up to seed " + seed + ": " + passed);
        }
    }

    private record Backup(TableVersion at, Runnable restore) {}

    private static final class Scenario {
        final List<String> script = new ArrayList<>();
        final SparkSession oracle = TestSpark.sessions().root().newSession();
        final DeltaTables logs = new DeltaTables(LocalDisk.hadoop());
        final Map<TestLake.View, Set<String>> views = new LinkedHashMap<>();
        final Map<TestLake.View, List<String>> answers = new HashMap<>();
        final Multiset<RefreshPolicy> passed = EnumMultiset.create(RefreshPolicy.class);
        final Map<String, Backup> backups = new HashMap<>();
        final SparkSession otherWriter = TestSpark.sessions().root().newSession();
        final String textType;
        final String zone;
        final Random random;
        final TestLake lake;
        String current = "";

        Scenario(long seed, TestLake lake) {
            this.random = new Random(seed * 7919);
            this.lake = lake;
            this.textType = RandomHistory.TEXT_TYPES.get((int) (seed % RandomHistory.TEXT_TYPES.size()));
            this.zone = List.of("America/New_York", "Asia/Kathmandu", "UTC").get((int) (seed % 3));
            script.add("-- in " + zone);
            // It writes a partition's time with no zone, and collated columns, which delta-spark would refuse.
            otherWriter.conf().set("spark.databricks.delta.schema.typeCheck.enabled", "false");
            otherWriter.conf().set("spark.databricks.delta.write.utcTimestampPartitionValues", "false");
            oracle.conf().set("spark.sql.session.timeZone", zone);
            // These two crash on a correlated subquery beside a union.
            oracle.conf().set("spark.sql.constraintPropagation.enabled", "false");
            String excluded = "spark.sql.optimizer.excludedRules";
            oracle.conf()
                    .set(
                            excluded,
                            oracle.conf().get(excluded)
                                    + ",org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion");
            oracle.conf().set("spark.sql.adaptive.enabled", "false");
            oracle.conf().set("spark.sql.codegen.wholeStage", "false");
            oracle.conf().set("spark.sql.shuffle.partitions", "1");
            oracle.conf().set("spark.sql.leafNodeDefaultParallelism", "1");
        }

        void run(int wanted) {
            RandomHistory history = new RandomHistory(random, textType);
            history.create().forEach(this::execute);
            RandomHistory.TABLES.forEach(this::showOracle);
            List<String> readable = new ArrayList<>(RandomHistory.TABLES);
            while (views.size() < Math.min(VIEWS, wanted / 3 + 1)) {
                RandomViews.Query query = new RandomViews(random, readable).query(1 + random.nextInt(3));
                boolean isRead = query.exact() && random.nextInt(3) == 0;
                TestLake.View view = decorated(lake.view("v" + views.size(), query.sql()), isRead)
                        .with("mlv.spark.sql.session.timeZone", zone);
                if (hasNoOracle(view)) {
                    continue;
                }
                check(view, RefreshPolicy.FULL);
                views.put(view, query.tables());
                if (isRead) {
                    readable.add(view.name);
                }
            }
            while (passed.count(RefreshPolicy.INCREMENTAL) < wanted) {
                Set<String> changed = new HashSet<>();
                Set<String> replaced = new HashSet<>();
                backUpOrRestore().ifPresent(replaced::add);
                // A second change to a table can undo the first, file for file, which leaves nothing to do.
                boolean mayCancel = false;
                for (int steps = 1 + random.nextInt(3); steps > 0; steps--) {
                    RandomHistory.Step step = history.step();
                    long before = version(step.table());
                    step.statements().forEach(this::execute);
                    if (step.effect() == RandomHistory.Effect.REPLACED) {
                        replaced.add(step.table());
                    }
                    showOracle(step.table());
                    if (step.effect() == RandomHistory.Effect.ROWS && changedData(step.table(), before)) {
                        mayCancel |= !changed.add(step.table());
                    }
                }
                for (var entry : views.entrySet()) {
                    TestLake.View view = entry.getKey();
                    long before = version(view.name);
                    boolean rebuilds = !Collections.disjoint(entry.getValue(), replaced);
                    if (!rebuilds && Collections.disjoint(entry.getValue(), changed)) {
                        view(view, Set.of(RefreshPolicy.NONE));
                        assertThat(rounded(KernelReader.rows(lake.path(view.name))))
                                .isEqualTo(answers.get(view));
                    } else if (hasNoOracle(view)) {
                        return;
                    } else if (rebuilds) {
                        check(view, RefreshPolicy.FULL);
                    } else {
                        check(
                                view,
                                mayCancel
                                        ? new RefreshPolicy[] {RefreshPolicy.INCREMENTAL, RefreshPolicy.NONE}
                                        : new RefreshPolicy[] {RefreshPolicy.INCREMENTAL});
                    }
                    if (changedData(view.name, before)) {
                        changed.add(view.name);
                    }
                }
            }
        }

        /** Gives the table that went back to its backup, if one did. */
        Optional<String> backUpOrRestore() {
            String table = RandomHistory.TABLES.get(random.nextInt(RandomHistory.TABLES.size()));
            TableVersion now = logs.latest(lake.path(table)).orElseThrow().at();
            Backup backup = backups.computeIfAbsent(table, name -> new Backup(now, lake.backUp(table)));
            if (backup.at().equals(now) || random.nextInt(3) > 0) {
                return Optional.empty();
            }
            script.add("-- " + table + " is restored from its backup of version "
                    + backup.at().version());
            backups.remove(table).restore().run();
            showOracle(table);
            return Optional.of(table);
        }

        /** Spark refuses to mix two collations. */
        boolean hasNoOracle(TestLake.View view) {
            return isCollated()
                    && catchThrowable(() ->
                                    oracle.sql(view.oracle()).queryExecution().optimizedPlan())
                            instanceof AnalysisException;
        }

        boolean isCollated() {
            return textType.contains("COLLATE");
        }

        TestLake.View decorated(TestLake.View view, boolean isRead) {
            int choice = random.nextInt(10);
            if (choice >= 8 && !isRead) {
                view.query = "SELECT *, timestampadd(HOUR, k % 3, " + (choice == 8 ? "TIMESTAMP" : "TIMESTAMP_NTZ")
                        + " '2026-03-08 01:30:00') AS at FROM (" + view.query + ")";
                return random.nextBoolean() ? view.partitionedBy("at") : view;
            }
            return switch (choice) {
                case 0 ->
                    view.check("small", "n < 7", Constraint.Action.DROP)
                            .check("keyed", "k IS NOT NULL", Constraint.Action.WARN);
                case 1 -> view.partitionedBy("k");
                case 2 -> view.with("delta.enableChangeDataFeed", "true");
                case 3 -> view.with("delta.enableDeletionVectors", "false");
                case 4 -> isCollated() ? view : view.partitionedBy("g");
                default -> view;
            };
        }

        RefreshOutcome view(TestLake.View view, Set<RefreshPolicy> allowed) {
            current = view.name + " " + view.constraints + view.partitioning + view.properties + ": " + view.query;
            if (allowed.contains(RefreshPolicy.INCREMENTAL) && random.nextInt(3) == 0) {
                view.replanned();
            }
            RefreshResult result = view.attempt(RefreshCommand.Action.REFRESH);
            assertThat(result.failure()).isNull();
            assertThat(result.outcome().policy()).as(result.outcome().message()).isIn(allowed);
            passed.add(result.outcome().policy());
            return result.outcome();
        }

        void check(TestLake.View view, RefreshPolicy... allowed) {
            RefreshOutcome outcome = view(view, Set.of(allowed));
            Dataset<Row> expected = oracle.sql(view.oracle());
            List<Row> rows = expected.collectAsList();
            StructType stored =
                    logs.latest(lake.path(view.name)).orElseThrow().metadata().schema();
            assertThat(stored.catalogString()).isEqualTo(expected.schema().catalogString());
            answers.put(
                    view,
                    rounded(rows.stream().map(row -> Scala.list(row.toSeq())).toList()));
            assertThat(rounded(KernelReader.rows(lake.path(view.name)))).isEqualTo(answers.get(view));
            for (ConstraintCount rule : outcome.counts().constraints()) {
                String condition = view.constraints.stream()
                        .filter(declared -> declared.name().equals(rule.name()))
                        .findAny()
                        .orElseThrow()
                        .condition();
                assertThat(rule.standing())
                        .isEqualTo(
                                oracle.sql("SELECT * FROM (" + view.query + ") WHERE (" + condition + ") IS NOT TRUE")
                                        .count());
            }
            oracle.createDataFrame(rows, stored).createOrReplaceTempView(view.name);
        }

        /** Sorted, with floating-point values cut to nine digits. Under a collation either spelling of a key is right. */
        List<String> rounded(List<List<Object>> rows) {
            return rows.stream()
                    .map(row -> row.stream()
                            .map(cell -> cell instanceof Double value
                                    ? String.format("%.8e", Math.abs(value) < 1e-9 ? 0 : value * (1 + 1e-12))
                                    : String.valueOf(cell))
                            .collect(joining("|")))
                    .map(row -> isCollated() ? row.toLowerCase(Locale.ROOT) : row)
                    .sorted()
                    .toList();
        }

        void execute(String sql) {
            script.add(sql);
            if (!sql.startsWith("DROP") && (isCollated() || (sql.startsWith("INSERT") && random.nextBoolean()))) {
                if (sql.startsWith("CREATE")) {
                    // Delta remembers a table that was dropped behind its back.
                    DeltaLog.clearCache();
                }
                otherWriter.sql(
                        sql.replaceAll("\\bt\\d\\b", "delta.`" + lake.path("t0").getParent() + "/$0`"));
            } else {
                lake.sql(sql);
            }
        }

        void showOracle(String table) {
            Dataset<Row> rows =
                    oracle.read().format("delta").load(lake.path(table).toString());
            oracle.createDataFrame(rows.collectAsList(), rows.schema()).createOrReplaceTempView(table);
        }

        long version(String table) {
            return logs.latest(lake.path(table)).orElseThrow().version();
        }

        boolean changedData(String table, long since) {
            return LongStream.rangeClosed(since + 1, version(table))
                    .anyMatch(version -> logs.entry(lake.path(table), version).changesData());
        }
    }
}
