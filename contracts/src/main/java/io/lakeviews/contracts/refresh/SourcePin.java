package io.lakeviews.contracts.refresh;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.lakeviews.contracts.names.TableName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The version of a direct source that a refresh must read. For a plain folder it is a version of its landing table.
 *
 * @param baseVersions for a source that is a view, the versions of the base tables behind it, by full name
 * @param stamp for a Delta table, that of the version's commit file
 * @param awaitsRows whether to stop with SOURCE_EMPTIED, and change nothing, if the source has no rows at this version
 *     but had some when the view last read it
 */
public record SourcePin(
        TableName source,
        long version,
        Map<String, Long> baseVersions,
        @Nullable String stamp,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean awaitsRows) {}
