package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.api.ResultLines;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code mlv sql}. */
@CommandLine.Command(name = "sql", description = "Runs statements. With neither -e nor -f it is a shell.")
final class SqlCommand implements Callable<Integer> {
    static final class Source {
        @Option(names = "-e", paramLabel = "TEXT", description = "The statements.")
        @Nullable
        String text;

        @Option(names = "-f", paramLabel = "FILE", description = "A UTF-8 file of statements, or an exported notebook.")
        @Nullable
        Path file;
    }

    @CommandLine.Mixin
    Connection connection = new Connection();

    @CommandLine.ArgGroup
    Source source = new Source();

    @CommandLine.Mixin
    ScriptOptions options = new ScriptOptions();

    private SqlCall.@Nullable Session session;

    @Override
    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on the JDKs that we support.
    public Integer call() throws IOException, InterruptedException {
        SqlFile script = source.file != null
                ? SqlFile.read(source.file, options.skipOtherCells)
                : new SqlFile(
                        source.text != null
                                ? source.text
                                : System.console() != null ? "" : new String(System.in.readAllBytes(), UTF_8),
                        null);
        session = new SqlCall.Session(UUID.randomUUID().toString(), connection.context(script), options.variables());
        return connection.withAnyServer(server -> source.file == null && source.text == null && System.console() != null
                ? shell(server, requireNonNull(System.console()))
                : run(server, script.sql()));
    }

    private int shell(ApiClient server, Console console) {
        console.printf("End a statement with a semicolon. Leave with exit or Ctrl-D.%n");
        StringBuilder statement = new StringBuilder();
        for (String line;
                (line = console.readLine(statement.isEmpty() ? "mlv> " : "  -> ")) != null
                        && !(statement.isEmpty() && line.strip().matches("(?i)(exit|quit);?")); ) {
            statement.append(statement.isEmpty() && line.isBlank() ? "" : line + "\n");
            if (line.strip().endsWith(";")) {
                run(server, statement.toString());
                statement.setLength(0);
            }
        }
        return 0;
    }

    private int run(ApiClient server, String script) {
        SqlCall call = new SqlCall(script, null, null, null, null, session);
        Output output = connection.output();
        try {
            if (connection.format == Output.Format.TABLE) {
                SqlReply reply = server.sql(call);
                session = reply.session();
                reply.results().forEach(output::print);
                ApiClient.succeeded(reply);
            } else {
                StreamedOutput.printAll(output, sink -> {
                    ResultLines.End end = server.stream(call, sink);
                    session = end.session() == null ? session : end.session();
                    end.throwIfFailed();
                });
            }
            return 0;
        } catch (LakeviewsException e) {
            System.err.println(e.failure().code() + ": " + e.getMessage());
            return 1;
        }
    }
}
