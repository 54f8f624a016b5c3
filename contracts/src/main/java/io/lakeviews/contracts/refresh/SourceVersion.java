package io.lakeviews.contracts.refresh;

import io.lakeviews.contracts.names.TableName;
import java.util.Map;

/** The state of a direct source that a view reflects. See {@link SourcePin}. */
public record SourceVersion(TableName source, TableVersion at, Map<String, Long> baseVersions) {}
