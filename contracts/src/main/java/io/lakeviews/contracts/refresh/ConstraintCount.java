package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.views.Constraint;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one rule in one refresh.
 *
 * @param violations among the rows that this refresh checked
 * @param newViolations those of them whose row did not break the rule before. A full refresh checks every row again,
 *     so there the two differ. The first release did not send it
 * @param standing among all rows of the query's result now
 */
public record ConstraintCount(
        String name,
        Constraint.Action action,
        long violations,
        @Nullable Long newViolations,
        long standing) {}
