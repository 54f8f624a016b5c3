package io.lakeviews.contracts.refresh;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one refresh did.
 *
 * @param rowsProcessed new rows of the query's result, before drops
 * @param rowsDropped those of them that a DROP rule kept out
 * @param rowsNewlyDropped in a full refresh, those of them that were not dropped before. Absent where that is all of
 *     them, and from the first release
 * @param rowsRead rows in the source files that it opened
 */
public record RefreshCounts(
        long rowsProcessed,
        long rowsDropped,
        @Nullable Long rowsNewlyDropped,
        long rowsAdded,
        long rowsRemoved,
        long rowsRead,
        long filesProcessed,
        List<ConstraintCount> constraints) {
    public static final RefreshCounts NONE = new RefreshCounts(0, 0, null, 0, 0, 0, 0, List.of());

    /** Fabric's ViolationsPerConstraint. */
    public Map<String, Long> violationsByRule() {
        Map<String, Long> violations = new LinkedHashMap<>();
        constraints.forEach(rule -> violations.put(rule.name(), rule.violations()));
        return violations;
    }

    public long totalViolations() {
        return constraints.stream().mapToLong(ConstraintCount::violations).sum();
    }
}
