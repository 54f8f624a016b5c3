package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.TableName;
import java.util.List;
import java.util.Map;

/**
 * The lake as a deployment would leave it, for analysing a view before anything has changed.
 *
 * @param tables the columns of each view that would be created or replaced; none for one that would be dropped
 * @param adopts whether the view may take over an ordinary table of its name
 */
public record Draft(Map<TableName, List<Column>> tables, boolean adopts) {}
