package io.lakeviews.contracts.refresh;

import org.jspecify.annotations.Nullable;

/**
 * One state of one Delta table.
 *
 * @param tableId tells a table from another made later at the same path
 * @param commit tells the version from another of its number, written after a restore from a backup. The first
 *     release did not record it
 */
public record TableVersion(
        String tableId, long version, @Nullable String commit) {}
