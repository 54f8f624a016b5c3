package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.api.Lineage;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.Scope;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The client commands. Exit status: 0 done, 1 the work failed, 2 wrong usage. */
@Command(
        name = "mlv",
        versionProvider = Mlv.Version.class,
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            SqlCommand.class,
            DeployCommand.Plan.class,
            DeployCommand.Apply.class,
            picocli.AutoComplete.GenerateCompletion.class
        },
        description = "Materialized lake views that keep themselves fresh.",
        footer = "%nmlv serve starts a server; see mlv serve --help.")
public final class Mlv {
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Lakeviews " + Mlv.class.getPackage().getImplementationVersion()};
        }
    }

    public static void main(String... arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        int status = new CommandLine(new Mlv())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(
                            failure instanceof LakeviewsException known
                                    ? known.failure().code() + ": " + known.getMessage()
                                    : "mlv: " + failure);
                    return 1;
                })
                .execute(arguments);
        if (status == 0 && System.out.checkError()) {
            System.err.println("mlv: " + Output.UNWRITTEN);
            status = 1;
        }
        System.exit(status);
    }

    @Command(description = "Brings views up to date, upstream views first. With no names, all views.")
    int refresh(
            @Mixin Connection connection,
            @Parameters(paramLabel = "VIEW") @Nullable List<String> views,
            @Option(names = "--full", description = "Rebuild them.") boolean full,
            @Option(names = "--alone", description = "Leave upstream views as they are.") boolean alone)
            throws IOException, InterruptedException {
        ApiClient server = connection.server();
        Run run = server.call(
                "POST",
                "/api/runs",
                new RefreshRequest(
                        null,
                        connection.workspace,
                        connection.lakehouse,
                        connection.schema,
                        views,
                        null,
                        full ? "full" : "optimal",
                        !alone),
                Run.class);
        for (int shown = 0; ; run = server.get("/api/runs/" + run.runId(), Run.class)) {
            for (;
                    connection.format == Output.Format.TABLE
                            && shown < run.views().size();
                    shown++) {
                System.out.println(Output.describe(run.views().get(shown)));
            }
            if (run.endedAt() != null) {
                break;
            }
            Thread.sleep(25);
        }
        if (connection.format == Output.Format.TABLE) {
            System.out.println("Run " + run.runId() + ": " + run.status());
        } else {
            connection.output().print(run, List.of(run), Scope.LAKE);
        }
        return run.status() == Run.Status.Completed ? 0 : 1;
    }

    @Command(description = "Shows each view's freshness, and any fault.")
    void status(@Mixin Connection connection) throws IOException {
        List<ViewStatus> views = Stream.of(connection.server().get("/api/views", ViewStatus[].class))
                .filter(view -> connection.scope().contains(view.name()))
                .toList();
        connection
                .output()
                .print(
                        views,
                        List.of("view", "state", "lag_seconds", "rows", "refreshed", "policy", "problem"),
                        views.stream()
                                .map(view -> {
                                    Optional<Run.Step> last = Optional.ofNullable(view.lastRefresh());
                                    return List.of(
                                            view.name(),
                                            view.state() + (view.paused() ? ", paused" : ""),
                                            view.lagSeconds(),
                                            last.map(Run.Step::outcome)
                                                    .map(RefreshOutcome::rowCount)
                                                    .orElse(0L),
                                            last.map(step -> step.startedAt()
                                                            .truncatedTo(ChronoUnit.SECONDS)
                                                            .toString())
                                                    .orElse(""),
                                            last.map(Run.Step::outcome)
                                                    .map(outcome ->
                                                            outcome.policy().label())
                                                    .orElse(""),
                                            view.failure() == null
                                                    ? requireNonNullElse(view.staleCause(), "")
                                                    : view.failure().code() + ": "
                                                            + view.failure().message());
                                })
                                .toList());
    }

    @Command(description = "Shows what each view reads.")
    void lineage(@Mixin Connection connection) throws IOException {
        Lineage lineage = connection.server().get("/api/lineage", Lineage.class).within(connection.scope());
        Map<String, String> kinds =
                lineage.nodes().stream().collect(Collectors.toMap(Lineage.Node::name, Lineage.Node::kind));
        connection
                .output()
                .print(
                        lineage,
                        List.of("view", "reads", "kind"),
                        lineage.edges().stream()
                                .sorted(Comparator.comparing(Lineage.Edge::to))
                                .map(edge -> List.of(edge.to(), edge.from(), kinds.getOrDefault(edge.from(), "")))
                                .toList());
    }

    @Command(description = "Shows past refreshes, newest first.")
    void runs(
            @Mixin Connection connection,
            @Option(names = "--view", description = "Only runs of this view.") @Nullable String view,
            @Option(names = "--status", defaultValue = "", description = "Only runs that ended so.") String status,
            @Option(names = "--limit", defaultValue = "20", description = "Default: ${DEFAULT-VALUE} runs.") int limit)
            throws IOException {
        List<Run> runs = List.of(connection
                .server()
                .get(
                        "/api/runs?limit=" + limit + "&status=" + ApiClient.encode(status)
                                + (view == null
                                        ? connection.scopeParameters()
                                        : "&view="
                                                + ApiClient.encode(connection
                                                        .context()
                                                        .resolve(view)
                                                        .toString())),
                        Run[].class));
        connection.output().print(runs, runs, view == null ? connection.scope() : Scope.LAKE);
    }

    @Command(
            description = "Recomputes views at their recorded source versions, and compares. With no names, all views.")
    int verify(@Mixin Connection connection, @Parameters(paramLabel = "VIEW") @Nullable List<String> views)
            throws IOException {
        List<Verification> verdicts = List.of(connection
                .server()
                .call(
                        "POST",
                        "/api/verify",
                        connection.names(requireNonNullElse(views, List.of())),
                        Verification[].class));
        connection
                .output()
                .print(
                        verdicts,
                        List.of("view", "verdict", "detail"),
                        verdicts.stream()
                                .map(one -> List.of(
                                        one.view(),
                                        one.verdict()
                                                .name()
                                                .toLowerCase(Locale.ROOT)
                                                .replace('_', ' '),
                                        one.message()))
                                .toList());
        return verdicts.stream().allMatch(one -> one.verdict() == Verification.Verdict.EQUAL) ? 0 : 1;
    }

    @Command(description = "Holds automatic refreshes of a view, from a source, or in a lakehouse.")
    void pause(@Mixin Connection connection, @Parameters(paramLabel = "NAME", arity = "1..*") List<String> names)
            throws IOException {
        showPaused(connection, "/api/pause", names);
    }

    @Command(description = "Ends a pause.")
    void resume(@Mixin Connection connection, @Parameters(paramLabel = "NAME", arity = "1..*") List<String> names)
            throws IOException {
        showPaused(connection, "/api/resume", names);
    }

    @Command(description = "Lists the files whose rows a view holds.")
    int files(
            @Mixin Connection connection,
            @Parameters(paramLabel = "VIEW") String view,
            @Option(
                            names = "--forget",
                            paramLabel = "FILE",
                            description = "Remove the rows of a file that has left the folder.")
                    @Nullable
                    String file)
            throws IOException {
        TableName name = connection.context().resolve(view);
        ApiClient server = connection.server();
        if (file == null) {
            String query = "SELECT * FROM " + NameContext.of(name).resolve(List.of(name.table() + "$files"))
                    + " ORDER BY path";
            if (connection.format == Output.Format.TABLE) {
                connection.output().print(server.script(query, null).results().get(0));
            } else {
                StreamedOutput.printOne(
                        connection.output(),
                        sink -> server.stream(new SqlCall(query, null, null, null, null, null), sink)
                                .throwIfFailed());
            }
            return 0;
        }
        Run run = server.call(
                "DELETE",
                "/api/views/" + ApiClient.encode(name.toString()) + "/files?file=" + ApiClient.encode(file),
                null,
                Run.class);
        run.views().forEach(step -> System.out.println(Output.describe(step)));
        return run.status() == Run.Status.Completed ? 0 : 1;
    }

    @Command(description = "Writes the lakehouse's views and properties as files that apply can deploy anywhere.")
    void export(@Mixin Connection connection, @Parameters(paramLabel = "DIR") Path folder) throws IOException {
        for (Deployment.File file :
                connection.server().get("/api/export?" + connection.scopeParameters(), Deployment.File[].class)) {
            Path place = folder.resolve(file.path());
            Files.createDirectories(place.toAbsolutePath().getParent());
            System.out.println(Files.writeString(place, file.sql() + "\n"));
        }
    }

    @Command(description = "Takes the views that lie in the lake back into a catalog that has lost them.")
    int recover(@Mixin Connection connection) throws IOException, InterruptedException {
        return connection.withAnyServer(server -> {
            connection
                    .output()
                    .print(server.call("POST", "/api/recover", connection.names(List.of()), Deployment.Reply.class));
            return 0;
        });
    }

    private static void showPaused(Connection connection, String route, List<String> names) throws IOException {
        List<String> paused = List.of(connection.server().call("POST", route, connection.names(names), String[].class));
        connection
                .output()
                .print(paused, List.of("paused"), paused.stream().map(List::of).toList());
    }
}
