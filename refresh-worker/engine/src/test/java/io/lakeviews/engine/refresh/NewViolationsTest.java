package io.lakeviews.engine.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewViolationsTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRebuildCountsOnlyRowsThatDidNotBreakTheRuleBefore(boolean asJobs) {
        TestLake lake = new TestLake(asJobs ? TestSpark.DISTRIBUTED : TestSpark.ENGINE)
                .execute("CREATE TABLE t AS SELECT id, id - 3 AS amount FROM range(6)");
        var view = lake.view("v", "SELECT *, now() AS at, uuid() AS token FROM t")
                .check("positive", "amount >= 0", Constraint.Action.DROP)
                .check("even", "id % 2 = 0", Constraint.Action.WARN);
        assertThat(counts(view.refresh(Reason.FIRST_BUILD))).containsExactly("3 of 3", "3 of 3");

        lake.clock = lake.clock.plusSeconds(1);
        assertThat(counts(view.refresh(Reason.FULL_REQUESTED))).containsExactly("0 of 3", "0 of 3");

        lake.execute("DELETE FROM t WHERE id < 2", "INSERT INTO t VALUES (8, -1), (5, 2)");
        assertThat(counts(view.refresh(Reason.FULL_REQUESTED))).containsExactly("1 of 2", "1 of 3");

        view.query = "SELECT 'new' AS tag, amount, id FROM t";
        view.check("small", "id < 5", Constraint.Action.WARN);
        assertThat(counts(view.refreshAndCompare(Reason.DEFINITION_CHANGED)))
                .containsExactly("0 of 2", "0 of 3", "3 of 3");
    }

    @Test
    void aRowThatBreaksTwoRulesIsDroppedOnce() {
        TestLake lake = new TestLake().execute("CREATE TABLE t AS SELECT id FROM range(3)");
        var view = lake.view("v", "SELECT * FROM t")
                .check("one", "id > 0", Constraint.Action.DROP)
                .check("two", "id > 1", Constraint.Action.DROP)
                .build();
        lake.execute("INSERT INTO t VALUES (-1)");

        RefreshOutcome outcome = view.refreshAndCompare(Reason.FULL_REQUESTED);

        assertThat(counts(outcome)).containsExactly("1 of 2", "1 of 3");
        assertThat(List.of(outcome.counts().rowsNewlyDropped(), outcome.counts().rowsDropped()))
                .containsExactly(1L, 3L);
    }

    private static List<String> counts(RefreshOutcome outcome) {
        return outcome.counts().constraints().stream()
                .map(rule -> rule.newViolations() + " of " + rule.violations())
                .toList();
    }
}
