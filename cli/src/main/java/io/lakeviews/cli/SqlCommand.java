package io.lakeviews.cli;

import static java.util.Objects.requireNonNull;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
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

        @Option(names = "-f", paramLabel = "FILE", description = "A UTF-8 file of statements.")
        @Nullable
        Path file;
    }

    @CommandLine.Mixin
    Connection connection = new Connection();

    @CommandLine.ArgGroup
    Source source = new Source();

    @Option(names = "--var", paramLabel = "K=V", description = "Replaces $${K} in the statements.")
    Map<String, String> variables = new LinkedHashMap<>();

    private SqlCall.@Nullable Session session;

    @Override
    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on the JDKs that we support.
    public Integer call() throws IOException, InterruptedException {
        String script = source.file != null
                ? read(source.file)
                : source.text != null || System.console() != null
                        ? source.text
                        : new String(System.in.readAllBytes(), UTF_8);
        return connection.withAnyServer(
                server -> script == null ? shell(server, requireNonNull(System.console())) : run(server, script));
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
        SqlReply reply = server.sql(
                new SqlCall(script, connection.workspace, connection.lakehouse, connection.schema, variables, session));
        session = reply.session();
        if (connection.format == Output.Format.JSON) {
            System.out.println(Json.write(Map.of("results", reply.results())));
        } else {
            reply.results().forEach(connection.output()::print);
        }
        if (reply.code() != null) {
            System.err.println(reply.code() + ": " + reply.message());
        }
        return reply.code() == null ? 0 : 1;
    }

    private static String read(Path file) throws IOException {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException | CharacterCodingException e) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    e instanceof NoSuchFileException
                            ? "There is no file " + file + "."
                            : file + " is not UTF-8 text. Save it as UTF-8.",
                    e);
        }
    }
}
