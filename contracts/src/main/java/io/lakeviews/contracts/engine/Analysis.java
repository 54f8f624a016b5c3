package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ClockUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a valid definition reads and gives.
 *
 * @param sources tables, views and plain folders under Tables, from the analysed plan
 * @param folder for a file view, the location to watch
 * @param alwaysFull whether no change can be applied incrementally
 * @param explanation the rows of EXPLAIN
 */
public record Analysis(
        List<TableName> sources,
        @Nullable String folder,
        List<Column> columns,
        ClockUse clockUse,
        boolean alwaysFull,
        SqlResult explanation) {}
