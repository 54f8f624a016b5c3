package io.lakeviews.catalog.statements;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the results of the catalog's own statements. Every column is text. */
final class Tables {
    private Tables() {}

    static SqlResult of(List<String> columns, Stream<List<String>> rows) {
        return new SqlResult(
                columns.stream().map(name -> new Column(name, "string")).toList(),
                rows.<List<@Nullable Object>>map(ArrayList::new).toList(),
                false);
    }

    static SqlResult message(String text) {
        return of(List.of("message"), Stream.of(List.of(text)));
    }

    /** Fabric's rows, and the reason. */
    static SqlResult metrics(TableName view, RefreshOutcome outcome, String note) {
        RefreshCounts counts = outcome.counts();

        return of(
                List.of("metric_name", "metric_value"),
                Stream.of(
                        List.of("MVName", view.toString()),
                        List.of("RefreshPolicy", outcome.policy().label()),
                        List.of("Message", (outcome.message() + " " + note).strip()),
                        List.of("TotalRowsProcessed", Long.toString(counts.rowsProcessed())),
                        List.of("TotalRowsDropped", Long.toString(counts.rowsDropped())),
                        List.of("TotalViolations", Long.toString(counts.totalViolations())),
                        List.of("ViolationsPerConstraint", Json.write(counts.violationsByRule())),
                        List.of("Reason", outcome.reason().name())));
    }
}
