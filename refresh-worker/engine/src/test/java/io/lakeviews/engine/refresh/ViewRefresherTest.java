package io.lakeviews.engine.refresh;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static io.lakeviews.contracts.refresh.Reason.FULL_REQUESTED;
import static io.lakeviews.contracts.refresh.Reason.SOURCE_CHANGED;
import static io.lakeviews.engine.TestLake.failure;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.engine.write.Vacuum;
import io.lakeviews.lake.DeltaLogFiles;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewRefresherTest {
    private final TestLake lake = new TestLake().execute("CREATE TABLE t AS SELECT id, id % 2 AS k FROM range(4)");

    @Test
    void aRepeatedOrLateCommandChangesNothing() {
        var view = lake.view("v", "SELECT * FROM t")
                .check("small", "id < 9", Constraint.Action.DROP)
                .build();
        RefreshCommand late = view.command(
                RefreshCommand.Action.REBUILD, new SourcePin(lake.context.resolve("t"), 0, Map.of(), null, false));
        lake.execute("INSERT INTO t VALUES (5, 1), (9, 1)");
        RefreshCommand command = view.command(RefreshCommand.Action.REFRESH);
        RefreshOutcome first = TestSpark.ENGINE.execute(command).outcome();

        // The other engine knows only the log, like a worker that takes over after a commit of unknown outcome.
        assertThat(TestSpark.DISTRIBUTED.execute(command).outcome()).isEqualTo(first);
        assertThat(TestSpark.DISTRIBUTED.execute(late).outcome().reason()).isEqualTo(Reason.SUPERSEDED);
        assertThat(first.policy()).isEqualTo(RefreshPolicy.INCREMENTAL);
        assertThat(DeltaLogFiles.commit(lake.path("v"), 2)).doesNotExist();
        assertThat(view.rows("id")).containsExactlyInAnyOrder("0", "1", "2", "3", "5");
    }

    @Test
    void readsPinnedVersionsAndNeverMovesBack() {
        var view = lake.view("v", "SELECT count(*) AS n FROM t").build();
        lake.execute("INSERT INTO t VALUES (5, 1)", "INSERT INTO t VALUES (6, 1)");
        for (long pin : new long[] {1, 0}) {
            RefreshOutcome outcome = TestSpark.ENGINE
                    .execute(view.command(
                            RefreshCommand.Action.REFRESH,
                            new SourcePin(lake.context.resolve("t"), pin, Map.of(), null, false)))
                    .outcome();
            assertThat(outcome.policy()).isEqualTo(pin == 1 ? RefreshPolicy.INCREMENTAL : RefreshPolicy.NONE);
            assertThat(view.rows("n")).containsExactly("5");
        }
        assertThat(view.verify()).isEqualTo(Verification.Verdict.EQUAL);
    }

    @Test
    void countsRulesAndQuarantinesDroppedRows() {
        var view = lake.view("v", "SELECT id, nullif(k, 0) AS k FROM t")
                .check("keyed", "k > 0", Constraint.Action.DROP)
                .check("positive", "id > 0", Constraint.Action.DROP)
                .check("small", "id < 3", Constraint.Action.WARN);
        RefreshCounts counts = view.refreshAndCompare(FIRST_BUILD).counts();
        assertThat(List.of(counts.rowsProcessed(), counts.rowsDropped(), counts.totalViolations()))
                .containsExactly(4L, 2L, 4L);
        assertThat(lake.rows("SELECT * FROM `v$quarantine`"))
                .containsExactlyInAnyOrder("0,null,[keyed, positive]", "2,null,[keyed]");

        lake.execute("UPDATE t SET k = 1 WHERE id = 2");
        assertThat(view.refreshAndCompare(SOURCE_CHANGED).counts().constraints())
                .extracting(rule -> rule.violations() + "/" + rule.standing())
                .containsExactly("0/1", "0/1", "0/1");
        assertThat(lake.rows("SELECT id FROM `v$quarantine`")).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource({"UNIQUE, 0, DUPLICATE_KEY", "ROW_COUNT, 5, CONSTRAINT_VIOLATED", "VIOLATIONS, 25, CONSTRAINT_VIOLATED"})
    void aCheckOnTheWholeViewStopsTheCommit(ViewCheck.Kind kind, BigDecimal most, String code) {
        var view = lake.view("v", "SELECT * FROM t").check("positive", "id > 0", Constraint.Action.WARN);
        view.checks = List.of(new ViewCheck("whole", kind, List.of("id"), 1, most));
        view.build();
        lake.execute("INSERT INTO t VALUES (0, 7), (9, 7)");
        assertThat(view.fails().toString()).contains(code, "whole");
        assertThat(view.rows("id")).hasSize(4);
        lake.execute("DELETE FROM t WHERE id = 0 AND k = 7");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void aFailRuleOutranksADropRuleAndLeavesTheLastGoodVersion() {
        var view = lake.view("v", "SELECT * FROM t")
                .check("dropped", "id < 9", Constraint.Action.DROP)
                .check("fatal", "id < 10", Constraint.Action.FAIL)
                .build();
        lake.execute("INSERT INTO t VALUES (5, 1), (77, 1)");
        assertThat(view.fails().toString()).contains("CONSTRAINT_VIOLATED", "fatal", "id=77");
        assertThat(view.rows("id")).hasSize(4);
        lake.execute("DELETE FROM t WHERE id = 77");
        view.refreshAndCompare(SOURCE_CHANGED);
    }

    @Test
    void deltaSparkReadsTheRowsAndTheFeedThroughEveryKindOfRefresh() {
        var view = lake.view("v", "SELECT k, sum(id) AS total FROM t GROUP BY k")
                .with("delta.enableChangeDataFeed", "true")
                .build();
        lake.execute("INSERT INTO t VALUES (10, 0), (7, 2)");
        view.refreshAndCompare(SOURCE_CHANGED);
        assertThat(feed(1, "k, total")).containsExactlyInAnyOrder("delete,0,2", "insert,0,12", "insert,2,7");
        view.refreshAndCompare(FULL_REQUESTED);
        assertThat(feed(2, "k, total"))
                .containsExactlyInAnyOrder(
                        "delete,0,12", "delete,1,4", "delete,2,7", "insert,0,12", "insert,1,4", "insert,2,7");
        view.query = "SELECT k, count(*) AS `how many`, 'x' AS tag FROM t GROUP BY k";
        view.partitionedBy("k").refreshAndCompare(Reason.DEFINITION_CHANGED);
        lake.execute("DELETE FROM t WHERE id = 10");
        view.refreshAndCompare(SOURCE_CHANGED);
        assertThat(feed(4, "k, `how many`")).containsExactlyInAnyOrder("delete,0,3", "insert,0,2");
    }

    @Test
    void rebuildsAfterAnotherEngineChangesRowsButNotAfterItsOptimize() {
        var view = lake.view("v", "SELECT * FROM t").build();
        lake.execute("INSERT INTO t VALUES (5, 1)");
        view.refresh(SOURCE_CHANGED);
        lake.execute("OPTIMIZE v", "DELETE FROM t WHERE id = 5");
        view.refreshAndCompare(SOURCE_CHANGED);
        TestSpark.sessions().root().sql("DELETE FROM delta.`" + lake.path("v") + "` WHERE id = 1");
        assertThat(view.verify()).isEqualTo(Verification.Verdict.DIFFERENT);
        view.refreshAndCompare(Reason.VIEW_CHANGED_OUTSIDE);
    }

    @Test
    void anUnreadColumnChangesNothingDownstream() {
        var silver = lake.view("silver", "SELECT id FROM t").build();
        var gold = lake.view("gold", "SELECT sum(id) AS s FROM silver").build();
        lake.execute("UPDATE t SET k = 9");
        assertThat(silver.refreshAndCompare(SOURCE_CHANGED).counts().rowsAdded())
                .isZero();
        gold.refreshAndCompare(Reason.NO_DATA_CHANGE);
    }

    @Test
    void compactsAndCheckpointsWithoutDisturbingDependants() {
        var silver = lake.view("silver", "SELECT * FROM t").build();
        var gold = lake.view("gold", "SELECT id % 7 AS g, count(*) AS n FROM silver GROUP BY 1")
                .build();
        DeltaTables tables = new DeltaTables(LocalDisk.hadoop());
        for (long id = 100; id < 160; id++) {
            TableState source = tables.latest(lake.path("t")).orElseThrow();
            try (RowWriter writer = new RowWriter(RowWriter.Spec.of(source.layout(), "", "0"))) {
                writer.write(new GenericInternalRow(new Object[] {id, 0L}));
                tables.commit(new Commit(source.root(), Optional.of(source), "WRITE")
                        .change(FileChange.replacing(List.of(), writer.finish())));
            }
            silver.refresh(SOURCE_CHANGED);
            gold.refresh(SOURCE_CHANGED);
        }
        await().until(() -> Files.exists(DeltaLogFiles.log(lake.path("gold")).resolve("_last_checkpoint")));
        assertThat(tables.latest(lake.path("silver")).orElseThrow().files()).hasSizeLessThan(20);
        Vacuum.run(tables.latest(lake.path("gold")).orElseThrow());
        assertThat(List.of(silver.verify(), gold.verify())).containsOnly(Verification.Verdict.EQUAL);
        assertThat(Progress.of(new DeltaTables(LocalDisk.hadoop())
                        .latest(lake.path("gold"))
                        .orElseThrow()))
                .isPresent();
    }

    @Test
    void aLateCommandDoesNotBringADroppedViewBack() {
        var view = lake.view("v", "SELECT * FROM t").build();
        RefreshCommand late = view.command(RefreshCommand.Action.REFRESH);
        assertThat(view.attempt(RefreshCommand.Action.DROP).failure()).isNull();
        assertThat(TestSpark.ENGINE.execute(late).failure().code()).isEqualTo("VIEW_NOT_FOUND");
        assertThat(lake.path("v")).doesNotExist();
    }

    @Test
    void servesOlderReadersAndMappedColumns() {
        var old = lake.view("old", "SELECT * FROM t")
                .with("delta.enableDeletionVectors", "false")
                .build();
        var mapped = lake.view(
                        "mapped",
                        "SELECT id AS `the id`, named_struct('a', k) AS s, timestamp_micros(id * 1500) AS at FROM t")
                .with("delta.columnMapping.mode", "name")
                .partitionedBy("at")
                .build();
        lake.execute("DELETE FROM t WHERE id = 1");
        old.refreshAndCompare(SOURCE_CHANGED);
        mapped.refreshAndCompare(SOURCE_CHANGED);
        assertThat(lake.rows("DESCRIBE DETAIL old").get(0)).contains(",1,7,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v | SELECT * FROM t VERSION AS OF 0 |                         | TIME_TRAVEL_IN_VIEW
            v | SELECT my_udf(id) AS u FROM t   |                         | UDF_IN_VIEW
            v | SELECT * FROM recent            |                         | TEMPORARY_VIEW_IN_VIEW
            v | SELECT id, id FROM t            |                         | INVALID_DEFINITION
            v | SELECT * FROM nowhere           |                         | TABLE_NOT_FOUND
            t | SELECT 1 AS one                 |                         | NAME_IS_A_TABLE
            v | SELECT * FROM t                 | nope > 0                | INVALID_CONSTRAINT
            v | SELECT * FROM t                 | id + 1                  | INVALID_CONSTRAINT
            v | SELECT * FROM t                 | sum(id) > 0             | INVALID_CONSTRAINT
            v | SELECT * FROM t                 | id IN (SELECT k FROM t) | INVALID_CONSTRAINT
            """)
    void refusesADefinition(String name, String query, String condition, String code) {
        lake.execute("CREATE TEMPORARY VIEW recent AS SELECT * FROM t");
        var view = lake.view(name, query).check("rule", requireNonNullElse(condition, "true"), Constraint.Action.DROP);
        assertThat(failure(view::analyze).code()).isEqualTo(code);
    }

    private List<String> feed(int version, String columns) {
        return lake.rows(
                "SELECT _change_type, " + columns + " FROM table_changes('v', " + version + ", " + version + ")");
    }
}
