package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.SourcePin;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a refresh would read.
 *
 * @param seen equal for two refreshes that read the same
 * @param boundaries the upstream views that are read as they stand
 */
record Inputs(Map<String, String> seen, List<SourcePin> pins, List<TableName> boundaries) {
    static final Inputs NONE = new Inputs(Map.of(), List.of(), List.of());
    static final String DEFINITION = "definition";

    static String token(SourceHead head) {
        return head.kind() + ":" + head.version() + ":" + head.stamp();
    }

    static SourcePin pin(TableName view, RefreshOutcome outcome) {
        Map<String, Long> bases = new TreeMap<>();
        outcome.sources()
                .forEach(source -> bases.putAll(
                        source.baseVersions().isEmpty()
                                ? Map.of(source.source().toString(), source.at().version())
                                : source.baseVersions()));
        return new SourcePin(view, outcome.view().version(), bases);
    }
}
