package io.lakeviews.contracts.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of one statement. Cells are null, booleans, integers, finite floats or strings. */
public record SqlResult(List<Column> columns, List<List<@Nullable Object>> rows, boolean truncated) {
    public static final SqlResult EMPTY = new SqlResult(List.of(), List.of(), false);
}
