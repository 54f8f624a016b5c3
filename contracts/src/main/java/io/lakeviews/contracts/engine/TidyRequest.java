package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Asks a worker to free the storage that deleted data still takes.
 *
 * @param views the id of every view
 * @param sources all that they read
 * @param stillRead the versions that they stand at, whose history must stay
 */
public record TidyRequest(Map<TableName, String> views, Set<TableName> sources, List<TableVersion> stillRead) {}
