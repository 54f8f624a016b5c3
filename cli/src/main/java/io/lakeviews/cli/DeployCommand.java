package io.lakeviews.cli;

import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code mlv plan} and {@code mlv apply}, which differ only in their route. */
abstract class DeployCommand implements Callable<Integer> {
    @CommandLine.Command(name = "plan", description = "Shows what apply would do.")
    static final class Plan extends DeployCommand {
        Plan() {
            super("/api/plan");
        }
    }

    @CommandLine.Command(name = "apply", description = "Makes the views match a folder of SQL files and notebooks.")
    static final class Apply extends DeployCommand {
        Apply() {
            super("/api/apply");
        }
    }

    @CommandLine.Mixin
    Connection connection = new Connection();

    @CommandLine.Mixin
    ScriptOptions script = new ScriptOptions();

    @CommandLine.Parameters(paramLabel = "DIR")
    Path folder = Path.of("");

    @Option(names = "--prune", description = "Drop the lakehouse's other views.")
    boolean prune;

    @Option(names = "--adopt", description = "Take over tables that have the views' names.")
    boolean adopt;

    private final String route;

    private DeployCommand(String route) {
        this.route = route;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Files.isDirectory(folder)) {
            throw new LakeviewsException(CommonError.INVALID_REQUEST, "There is no folder " + folder + ".");
        }
        List<Deployment.File> files = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : all.filter(Files::isRegularFile)
                    .filter(SqlFile::isOne)
                    .filter(path -> !("/" + folder.relativize(path)).contains("/."))
                    .sorted()
                    .toList()) {
                SqlFile content = SqlFile.read(file, script.skipOtherCells);
                files.add(new Deployment.File(
                        folder.relativize(file).toString(), connection.context(content), content.sql()));
            }
        }
        Deployment deployment =
                new Deployment(files, script.variables(), prune, adopt, connection.workspace, connection.lakehouse);
        return connection.withAnyServer(server -> {
            Deployment.Reply reply = server.call("POST", route, deployment, Deployment.Reply.class);
            connection.output().print(reply);
            return reply.succeeded() ? 0 : 1;
        });
    }
}
