package io.lakeviews.reporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.views.Constraint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InsightsTest {
    private final List<Outcome> history = new ArrayList<>();

    @Test
    void comparesNewRowsWithNewRows() {
        add(Reason.FIRST_BUILD, 1_000_000, 1000, 1000);
        assertThat(add(Reason.SOURCE_CHANGED, 1000, 2, 1002)).isEmpty();
        assertThat(add(Reason.SOURCE_CHANGED, 3, 1, 1003)).isEmpty();
        assertThat(add(Reason.SOURCE_CHANGED, 1000, 150, 1153)).containsExactly(Alert.Kind.VIOLATION_SPIKE);
        assertThat(add(Reason.FULL_REQUESTED, 1000, 900, 900)).isEmpty();
    }

    @Test
    void raisesOnTheThirdFailureAndAtOnceForABrokenSchema() {
        assertThat(fail("INVALID_SQL")).containsExactly(Alert.Kind.SOURCE_SCHEMA_BROKEN);
        assertThat(fail("INVALID_DATA")).isEmpty();
        assertThat(fail("INVALID_DATA")).containsExactly(Alert.Kind.REPEATED_FAILURES);
    }

    @Test
    void noticesAViewThatBeganToRefreshInFull() {
        add(Reason.SOURCE_CHANGED, 1, 0, 0);
        for (Reason reason : List.of(Reason.NO_KEY, Reason.FULL_REQUESTED, Reason.NO_KEY)) {
            assertThat(add(reason, 1, 0, 0)).isEmpty();
        }
        assertThat(add(Reason.NO_KEY, 1, 0, 0)).containsExactly(Alert.Kind.WENT_FULL);
    }

    @Test
    void noticesThreeSlowRefreshesInARow() {
        for (long millis : new long[] {100, 100, 9000, 100, 100, 100, 100, 5000, 5000}) {
            assertThat(judge(RefreshPolicy.INCREMENTAL, "SOURCE_CHANGED", millis, RefreshCounts.NONE))
                    .isEmpty();
        }
        assertThat(judge(RefreshPolicy.INCREMENTAL, "SOURCE_CHANGED", 5000, RefreshCounts.NONE))
                .containsExactly(Alert.Kind.SLOWDOWN);
    }

    private List<Alert.Kind> add(Reason reason, long rows, long violations, long standing) {
        return judge(
                reason.policy(),
                reason.name(),
                1,
                new RefreshCounts(
                        rows,
                        violations,
                        null,
                        0,
                        0,
                        0,
                        0,
                        List.of(new ConstraintCount(
                                "rule", Constraint.Action.DROP, violations, violations, standing))));
    }

    private List<Alert.Kind> fail(String code) {
        return judge(null, code, 1, RefreshCounts.NONE);
    }

    private List<Alert.Kind> judge(RefreshPolicy policy, String reason, long millis, RefreshCounts counts) {
        history.add(0, new Outcome(TableName.parse("v"), "id", Instant.EPOCH, millis, policy, reason, counts, false));
        return Insights.of(history, Map.of()).stream()
                .filter(Insights.Finding::holds)
                .map(Insights.Finding::kind)
                .toList();
    }
}
