package io.lakeviews.cli;

import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Scope;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.io.PrintStream;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Prints rows for people or for programs. */
record Output(Format format, PrintStream out) {
    static final String UNWRITTEN = "The output is incomplete: its disk is full, or its reader has gone.";

    /** A signed number is no formula. */
    private static final Pattern FORMULA = Pattern.compile("(?s)(?![-+](\\d[\\d.]*|Infinity)$)[-+=@\\t\\r].+");

    enum Format {
        TABLE,
        CSV,
        JSON
    }

    /** As JSON it prints {@code document} instead of the rows. */
    void print(Object document, List<String> header, List<? extends List<? extends @Nullable Object>> rows) {
        switch (format) {
            case JSON -> out.println(Json.write(document));
            case CSV -> Stream.concat(Stream.of(header), rows.stream()).forEach(row -> out.println(csv(row)));
            case TABLE ->
                table(Stream.concat(Stream.of(header), rows.stream())
                        .map(row -> row.stream().map(Output::cell).toList())
                        .toList());
        }
    }

    void print(SqlResult result) {
        boolean oneText = result.columns().size() == 1
                && result.rows().size() == 1
                && result.rows().get(0).get(0) instanceof String text
                && text.contains("\n");
        if (format == Format.TABLE && oneText) {
            String.valueOf(result.rows().get(0).get(0))
                    .lines()
                    .map(Output::cell)
                    .forEach(out::println);
        } else if (!result.columns().isEmpty()) {
            print(result, result.columns().stream().map(Column::name).toList(), result.rows());
        }
        if (result.truncated()) {
            System.err.println(
                    "Only the first " + result.rows().size() + " rows are shown. --format csv or json gives them all.");
        }
    }

    void print(Deployment.Reply reply) {
        print(
                reply,
                List.of("action", "name", "file", "detail"),
                reply.steps().stream()
                        .map(step -> List.of(step.action(), step.name(), step.file(), step.detail()))
                        .toList());
    }

    /** The runs' refreshes of the views in the scope, a line each. */
    void print(Object document, List<Run> runs, Scope scope) {
        print(
                document,
                List.of("run", "started", "view", "status", "policy", "reason", "added", "removed", "dropped", "ms"),
                runs.stream()
                        .flatMap(run -> run.views().stream()
                                .filter(step -> scope.contains(step.view()))
                                .map(step -> {
                                    Optional<RefreshOutcome> outcome = Optional.ofNullable(step.outcome());
                                    RefreshCounts counts =
                                            outcome.map(RefreshOutcome::counts).orElse(RefreshCounts.NONE);
                                    return List.of(
                                            run.runId().substring(0, 8),
                                            step.startedAt().truncatedTo(ChronoUnit.SECONDS),
                                            step.view(),
                                            step.status(),
                                            outcome.map(done -> done.policy().label())
                                                    .orElse(""),
                                            step.failure() != null
                                                    ? step.failure().code()
                                                    : outcome.map(done -> done.reason()
                                                                    .name())
                                                            .orElse(""),
                                            counts.rowsAdded(),
                                            counts.rowsRemoved(),
                                            counts.rowsDropped(),
                                            step.durationMillis());
                                }))
                        .toList());
    }

    static String csv(List<? extends @Nullable Object> row) {
        return CSVFormat.DEFAULT.format(row.stream().map(Output::inert).toArray());
    }

    /** A {@link PrintStream} keeps its failures to itself. */
    static void checkWritten(PrintStream out) {
        if (out.checkError()) {
            throw new LakeviewsException(CommonError.STORAGE_FAILED, UNWRITTEN);
        }
    }

    /** One refresh, as a sentence. */
    static String describe(Run.Step step) {
        RefreshOutcome outcome = step.outcome();
        if (outcome == null) {
            return step.view() + ": " + step.status()
                    + (step.failure() == null
                            ? ""
                            : ". " + step.failure().code() + ": "
                                    + step.failure().message());
        }
        RefreshCounts counts = outcome.counts();
        return String.format(
                Locale.ROOT,
                "%-38s %-18s %-14s rows +%d -%d, %d dropped, %d ms",
                step.view(),
                outcome.policy().label(),
                outcome.reason(),
                counts.rowsAdded(),
                counts.rowsRemoved(),
                counts.rowsDropped(),
                step.durationMillis());
    }

    private void table(List<List<String>> lines) {
        int[] widths = IntStream.range(0, lines.get(0).size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        List<List<String>> ruled = new ArrayList<>(lines);
        ruled.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        ruled.forEach(line -> out.println(IntStream.range(0, widths.length)
                .mapToObj(i -> line.get(i) + " ".repeat(widths[i] - line.get(i).length()))
                .collect(joining("  "))
                .stripTrailing()));
        out.println();
    }

    /** A spreadsheet would run such a text as a formula. */
    private static @Nullable Object inert(@Nullable Object value) {
        return value instanceof String text && FORMULA.matcher(text).matches() ? "'" + text : value;
    }

    /** Control characters in data must not drive the terminal. */
    private static String cell(@Nullable Object value) {
        return Objects.toString(value, "NULL").replace("\n", "\\n").replaceAll("\\p{Cc}", " ");
    }
}
