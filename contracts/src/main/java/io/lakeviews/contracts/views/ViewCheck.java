package io.lakeviews.contracts.views;

import java.math.BigDecimal;
import java.util.List;

/**
 * A rule over a whole view, checked before each commit.
 *
 * @param columns for {@link Kind#UNIQUE}
 * @param least for {@link Kind#ROW_COUNT}
 * @param most rows, or for {@link Kind#VIOLATIONS} the percentage of the query's rows that may break a row rule
 */
public record ViewCheck(String name, Kind kind, List<String> columns, long least, BigDecimal most) {
    public enum Kind {
        UNIQUE,
        ROW_COUNT,
        VIOLATIONS
    }
}
