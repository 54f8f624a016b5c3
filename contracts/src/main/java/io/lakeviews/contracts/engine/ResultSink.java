package io.lakeviews.contracts.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the results of statements piece by piece, on the thread that runs them. A call may block, which holds the
 * statement back, or throw, which stops it.
 */
public interface ResultSink {
    /** Starts a result. A statement that gives no rows has no columns. */
    void begin(List<Column> columns);

    /** The next rows, with cells as in {@link SqlResult}. */
    void rows(List<List<@Nullable Object>> rows);

    /** The result is whole. A statement that fails midway never calls it. */
    void end();

    default void whole(SqlResult result) {
        begin(result.columns());
        if (!result.rows().isEmpty()) {
            rows(result.rows());
        }
        end();
    }
}
