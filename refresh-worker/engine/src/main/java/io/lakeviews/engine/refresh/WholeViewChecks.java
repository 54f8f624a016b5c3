package io.lakeviews.engine.refresh;

import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.views.ViewCheck;
import java.math.BigDecimal;
import java.util.List;

/** The checks that need only counts. Uniqueness needs rows, and is {@link ViewWriter}'s. */
final class WholeViewChecks {
    private WholeViewChecks() {}

    /** {@code rows} and {@code dropped} are those of the view and its quarantine as they would be committed. */
    static void enforce(List<ViewCheck> checks, long rows, long dropped, RefreshCounts counts) {
        long violations = counts.constraints().stream()
                .mapToLong(ConstraintCount::standing)
                .sum();
        for (ViewCheck check : checks) {
            String problem = switch (check.kind()) {
                case UNIQUE -> "";
                case ROW_COUNT ->
                    rows >= check.least() && rows <= check.most().longValue()
                            ? ""
                            : "the view would have " + rows + " rows, and may have " + check.least() + " to "
                                    + check.most();
                case VIOLATIONS ->
                    BigDecimal.valueOf(100 * violations)
                                            .compareTo(check.most().multiply(BigDecimal.valueOf(rows + dropped)))
                                    <= 0
                            ? ""
                            : violations + " violations in " + (rows + dropped) + " rows are over " + check.most()
                                    + " percent";
            };
            if (!problem.isEmpty()) {
                throw new ConstraintViolation(
                        ViewError.CONSTRAINT_VIOLATED,
                        check.name(),
                        "The constraint " + check.name() + " does not hold: " + problem
                                + ". The view is unchanged. Fix the source, or change the constraint.");
            }
        }
    }
}
