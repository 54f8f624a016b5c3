package io.lakeviews.cli;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code mlv demo}. */
@CommandLine.Command(
        name = "demo",
        description =
                "Builds the example medallion on a server of its own, changes its sources and shows the refreshes.")
final class DemoCommand implements Callable<Integer> {
    private static final String GOLD = "gold.sales_by_category";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Option(names = "--exit", description = "Stop the server at the end.")
    boolean exit;

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}")
    int port = 8080;

    @Option(names = "--home", paramLabel = "DIR", description = "Default: a new temporary folder.")
    @Nullable
    Path home;

    private final Set<String> shown = new HashSet<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path example = Path.of(requireNonNull(System.getenv("MLV_EXAMPLES")), "medallion");
        Path folder = home == null ? Files.createTempDirectory("lakeviews-demo") : home;
        Path returns = folder.resolve("lake/default/main.Lakehouse/Files/returns");
        if (Files.exists(folder.resolve("lake"))) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    folder
                            + " already has a lake, whose tables the demo could overwrite. Give an empty --home, or none.");
        }
        System.out.println("Starting Kafka, Spark and the four services...");
        try (LocalServer process =
                new LocalServer(LocalServer.launcher(), folder, Map.of(), "--port", Integer.toString(port))) {
            ApiClient server = process.awaitReady();
            Files.copy(
                    example.resolve("files/january.csv"),
                    Files.createDirectories(returns).resolve("january.csv"));
            step(
                    server,
                    "Loading 100,000 orders, and building bronze, silver and gold",
                    () -> sql(
                            server,
                            Files.readString(example.resolve("1-bronze.sql"))
                                    + Files.readString(example.resolve("2-views.sql"))));
            step(
                    server,
                    "Inserting three orders. One has no quantity",
                    () -> sql(server, Files.readString(example.resolve("3-new-orders.sql"))));
            step(
                    server,
                    "Correcting an order that was being dropped",
                    () -> sql(server, Files.readString(example.resolve("4-correction.sql"))));
            step(
                    server,
                    "Dropping a CSV file into Files/returns",
                    () -> Files.copy(example.resolve("later/february.csv"), returns.resolve("february.csv")));
            System.out.println();
            new Output(Output.Format.TABLE, System.out)
                    .print(sql(server, "SELECT * FROM " + GOLD + " ORDER BY category")
                            .results()
                            .get(0));
            if (!exit) {
                System.out.println("Console: " + process.consoleLink()
                        + "\nThe server stays up until Ctrl-C. In another terminal, try:\n  export MLV_HOME=" + folder
                        + "\n  ./mlv status\n  ./mlv sql -e 'EXPLAIN MATERIALIZED LAKE VIEW silver.order_lines'");
                process.process().waitFor();
            }
        }
        return 0;
    }

    private interface Change {
        Object make() throws IOException;
    }

    /** Nothing asks for a refresh: it only watches until the change has reached gold. */
    private void step(ApiClient server, String title, Change change) throws IOException, InterruptedException {
        System.out.println("\n" + title);
        change.make();
        for (Instant deadline = Instant.now().plus(PATIENCE); Instant.now().isBefore(deadline); Thread.sleep(100)) {
            List<Run.Step> steps = Arrays.stream(server.get("/api/runs", Run[].class))
                    .filter(run -> run.endedAt() != null && shown.add(run.runId()))
                    .flatMap(run -> run.views().stream())
                    .sorted(Comparator.comparing(Run.Step::startedAt))
                    .toList();
            steps.stream()
                    .filter(step -> step.outcome() == null || step.outcome().policy() != RefreshPolicy.NONE)
                    .forEach(step -> System.out.println("  " + Output.describe(step)));
            if (steps.stream()
                    .anyMatch(step -> step.view().equals(TableName.parse(GOLD))
                            && step.outcome() != null
                            && step.outcome().policy() != RefreshPolicy.NONE)) {
                return;
            }
        }
        throw new LakeviewsException(
                CommonError.UNAVAILABLE,
                "The change did not reach " + GOLD + " within " + PATIENCE.toSeconds() + " s.");
    }

    private static SqlReply sql(ApiClient server, String script) {
        return server.script(script, null);
    }
}
