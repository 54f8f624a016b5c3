package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.NameContext;
import java.util.Map;

/**
 * One ordinary Spark SQL statement, with its variables already replaced.
 *
 * @param sessionId temporary views live under it, on the worker that made them
 * @param settings Spark settings from the workspace, the lakehouse and the session's SET statements
 */
public record SqlRequest(
        String sessionId, NameContext context, Map<String, String> settings, String sql, int maxRows) {}
