package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.names.TableName;
import java.util.Map;

/**
 * The version of a direct source that a refresh must read. For a plain folder it is a version of its landing table.
 *
 * @param baseVersions for a source that is a view, the versions of the base tables behind it, by full name
 */
public record SourcePin(TableName source, long version, Map<String, Long> baseVersions) {}
