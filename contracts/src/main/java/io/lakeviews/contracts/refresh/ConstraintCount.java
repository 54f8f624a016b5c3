package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.views.Constraint;

/**
 * The outcome of one rule in one refresh.
 *
 * @param violations among the rows that this refresh checked
 * @param standing among all rows of the query's result now
 */
public record ConstraintCount(String name, Constraint.Action action, long violations, long standing) {}
