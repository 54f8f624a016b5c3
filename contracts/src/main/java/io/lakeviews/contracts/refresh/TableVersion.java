package io.lakeviews.contracts.refresh;

/** One state of one Delta table. The id tells a table from another made later at the same path. */
public record TableVersion(String tableId, long version) {}
