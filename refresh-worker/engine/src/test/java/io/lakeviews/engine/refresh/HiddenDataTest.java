package io.lakeviews.engine.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.errors.Traces;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.engine.TestLake;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a result says to an admin, and what to anyone else. */
class HiddenDataTest {
    private static final String VALUE = "classified";
    private static final String ROWS = "SELECT concat('classi', 'fied') AS word FROM range(2)";

    private final TestLake lake = new TestLake();

    @Test
    void aRuleIsNamedAndItsRowIsNot() {
        othersSee(lake.view("v", ROWS).check("brief", "length(word) < 5", Constraint.Action.FAIL), "brief");

        TestLake.View unique = lake.view("w", ROWS);
        unique.checks = List.of(new ViewCheck("one_each", ViewCheck.Kind.UNIQUE, List.of("word"), 0, BigDecimal.ZERO));
        othersSee(unique, "one_each");
    }

    @Test
    void sparksConditionIsNamedAndItsValueIsNot() {
        othersSee(lake.view("v", "SELECT CAST(word AS INT) AS n FROM (" + ROWS + ")"), "CAST_INVALID_INPUT");
        othersSee(
                lake.view("w", "SELECT id FROM range(1) WHERE raise_error('classified') IS NULL OR id > 1"),
                "INVALID_DATA");
        assertThat(lake.view("x", "SELECT nope FROM range(1)")
                        .fails()
                        .withoutData()
                        .message())
                .contains("UNRESOLVED_COLUMN for `nope`");
    }

    @Test
    void aFilesValuesAndPathsAreNotShown() {
        lake.file("Files/bad/a.csv", "n\nclassified\n");
        othersSee(lake.fileView("bad", null, "header", "true", "schema", "n INT"), "INVALID_FILE");

        lake.file("Files/good/who=a/a.csv", "n\n1\n");
        lake.file("Files/good/who=classified/b.pdf", "x");
        othersSee(lake.fileView("good", null, "header", "true"), "Files loaded: 1");
    }

    @Test
    void aTraceForTheLogHasNoMessages() {
        assertThat(Traces.withoutMessages(new IllegalStateException(new NumberFormatException(VALUE))))
                .contains("Caused by: java.lang.NumberFormatException", "aTraceForTheLogHasNoMessages")
                .doesNotContain(VALUE);
    }

    private static void othersSee(TestLake.View view, String useful) {
        RefreshResult result = view.attempt(RefreshCommand.Action.REFRESH);

        assertThat(Json.write(result)).contains(VALUE);
        assertThat(Json.writeWithoutData(result)).doesNotContain(VALUE).contains(useful);
        if (result.failure() != null) {
            assertThat(Json.write(result.failure().withoutData())).contains(useful);
        }
    }
}
