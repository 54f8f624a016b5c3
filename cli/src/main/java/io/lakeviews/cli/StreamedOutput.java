package io.lakeviews.cli;

import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints results as CSV or JSON while they arrive. One that breaks off is left so that it does not parse. */
final class StreamedOutput implements ResultSink {
    private final Output output;
    private final boolean json;
    /** What goes before the next result, in JSON. */
    private String opening;

    private String rowSeparator = "";
    private boolean inResult;
    private boolean anyResult;

    private StreamedOutput(Output output, String opening) {
        this.output = output;
        this.json = output.format() == Output.Format.JSON;
        this.opening = opening;
    }

    /** In JSON they are the document that {@code POST /api/sql} gives, without its session. */
    static void printAll(Output output, Consumer<ResultSink> statements) {
        StreamedOutput sink = new StreamedOutput(output, "{\"results\":[");
        try {
            sink.take(statements);
        } catch (LakeviewsException e) {
            if (!sink.inResult) {
                Failure failure = e.failure();
                sink.close(",\"code\":" + Json.write(failure.code()) + ",\"message\":" + Json.write(failure.message()));
            }
            throw e;
        }
        sink.close("");
    }

    /** In JSON the result is the document. */
    static void printOne(Output output, Consumer<ResultSink> query) {
        StreamedOutput sink = new StreamedOutput(output, "");
        sink.take(query);
        sink.write(sink.json ? "\n" : "");
    }

    @Override
    public void begin(List<Column> columns) {
        inResult = true;
        if (json) {
            write(opening + "{\"columns\":" + Json.write(columns) + ",\"rows\":[");
        } else if (!columns.isEmpty()) {
            write(Output.csv(columns.stream().map(Column::name).toList()) + "\n");
        }
        anyResult = true;
        opening = ",";
        rowSeparator = "";
    }

    @Override
    public void rows(List<List<@Nullable Object>> rows) {
        write(
                json
                        ? rows.stream().map(Json::write).collect(joining(",", rowSeparator, ""))
                        : rows.stream().map(Output::csv).collect(joining("\n", "", "\n")));
        rowSeparator = ",";
    }

    @Override
    public void end() {
        write(json ? "],\"truncated\":false}" : "");
        inResult = false;
    }

    private void take(Consumer<ResultSink> statements) {
        try {
            statements.accept(this);
        } finally {
            if (inResult) {
                // CSV has no end mark that could be missing, so it gets a quote that is never closed.
                output.out().println(json ? "" : "\"mlv: this result is incomplete");
            }
        }
    }

    private void close(String fields) {
        write(json ? (anyResult ? "" : opening) + "]" + fields + "}\n" : "");
    }

    private void write(String text) {
        output.out().print(text);
        Output.checkWritten(output.out());
    }
}
