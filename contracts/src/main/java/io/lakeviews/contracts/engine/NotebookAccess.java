package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import java.util.function.Function;

/**
 * How Spark Connect is served.
 *
 * @param port on loopback
 * @param catalog runs the statements that are not Spark's
 */
public record NotebookAccess(int port, String token, Function<SqlCall, SqlReply> catalog) {}
