package io.lakeviews.contracts.engine;

import java.util.function.UnaryOperator;

/**
 * How Spark Connect is served.
 *
 * @param port on loopback
 * @param catalog runs the statements that are not Spark's: from the body of {@code POST /api/sql} to that of its reply
 */
public record NotebookAccess(int port, String token, UnaryOperator<String> catalog) {}
