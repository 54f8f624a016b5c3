package io.lakeviews.cli;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.Scope;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every client command has. */
final class Connection {
    interface Work {
        int run(ApiClient server) throws IOException, InterruptedException;
    }

    @Option(
            names = "--home",
            paramLabel = "DIR",
            defaultValue = "${env:MLV_HOME:-${sys:user.home}/.lakeviews}",
            description = "The home of a local server. Default: ${DEFAULT-VALUE}")
    Path home = Path.of("");

    @Option(
            names = "--url",
            defaultValue = "${env:MLV_URL}",
            description = "The address of any other server (MLV_URL).")
    @Nullable
    String url;

    @Option(names = "--token", defaultValue = "${env:MLV_TOKEN}", description = "Its token (MLV_TOKEN).")
    @Nullable
    String token;

    @Option(names = "--workspace", description = "Default: default")
    @Nullable
    String workspace;

    @Option(names = "--lakehouse", description = "Default: main")
    @Nullable
    String lakehouse;

    @Option(names = "--schema", description = "Default: dbo")
    @Nullable
    String schema;

    @Option(names = "--format", description = "table, csv or json. Default: table")
    Output.Format format = Output.Format.TABLE;

    NameContext context() {
        return NameContext.of(workspace, lakehouse, schema);
    }

    /** The flag outranks a notebook's default lakehouse. */
    NameContext context(SqlFile file) {
        return NameContext.of(workspace, lakehouse == null ? file.lakehouse() : lakehouse, schema);
    }

    /** What a command that names no view is about. */
    Scope scope() {
        return new Scope(workspace, lakehouse);
    }

    /** The same, as parameters of a URL. */
    String scopeParameters() {
        return (workspace == null ? "" : "&workspace=" + ApiClient.encode(workspace))
                + (lakehouse == null ? "" : "&lakehouse=" + ApiClient.encode(lakehouse));
    }

    NameList names(List<String> names) {
        return new NameList(workspace, lakehouse, schema, names);
    }

    Output output() {
        return new Output(format, System.out);
    }

    ApiClient server() throws IOException {
        return running()
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.UNAVAILABLE,
                        "No server is running on " + home + ". Start one with mlv serve, or give --home or --url."));
    }

    /** Starts a server for the work if none is running. */
    int withAnyServer(Work work) throws IOException, InterruptedException {
        Optional<ApiClient> running = running();
        if (running.isPresent()) {
            return work.run(running.get());
        }
        try (LocalServer server = new LocalServer(LocalServer.launcher(), home, Map.of(), "--port", "0")) {
            return work.run(server.awaitReady());
        }
    }

    private Optional<ApiClient> running() throws IOException {
        if (url != null) {
            return Optional.of(new ApiClient(url, requireNonNullElse(token, "")));
        }
        if (!Files.exists(home.resolve("url")) || !(isHeld("server") || isHeld("catalog"))) {
            return Optional.empty();
        }
        return Optional.of(new ApiClient(
                Files.readString(home.resolve("url")).strip(),
                token != null ? token : Files.readString(home.resolve("token")).strip()));
    }

    /** A server that crashed leaves its address behind, but not its lock. */
    private boolean isHeld(String name) throws IOException {
        Path lock = home.resolve("state").resolve(name + ".lock");
        if (!Files.exists(lock)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(lock)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        }
    }
}
