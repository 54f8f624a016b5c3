package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaceSystemIT {
    private static final int RACES = 100;

    @Test
    void exactlyOneOfTwoProcessesCommitsEachCommand(@TempDir Path folder) throws Exception {
        Lake lake = new Lake(folder.resolve("lake"));
        List<Process> racers = List.of(racer(folder, "CREATE TABLE t AS SELECT 1 AS n"), racer(folder, "SELECT 1"));
        try {
            for (Process racer : racers) {
                assertThat(racer.inputReader().readLine()).isEqualTo("ready");
            }
            ViewDefinition view =
                    ViewDefinition.of("racing", TableName.parse("v"), "SELECT n, count(*) AS c FROM t GROUP BY n");
            for (int race = 0; race <= RACES; race++) {
                String command = Json.write(new RefreshCommand(
                        "race-" + race,
                        view.id(),
                        race + 1,
                        RefreshCommand.Action.REFRESH,
                        RefreshCommand.Cause.CHANGE,
                        view.name(),
                        view,
                        Map.of(),
                        List.of(),
                        null,
                        null,
                        Instant.now()));
                for (Process racer : racers) {
                    racer.outputWriter().append(command).append('\n').flush();
                }
                RefreshResult one = Json.read(racers.get(0).inputReader().readLine(), RefreshResult.class);
                RefreshResult other = Json.read(racers.get(1).inputReader().readLine(), RefreshResult.class);
                assertThat(one.outcome())
                        .as("%s and %s", one, other)
                        .isNotNull()
                        .isEqualTo(other.outcome());
                assertThat(one.outcome().policy())
                        .isEqualTo(race == 0 ? RefreshPolicy.FULL : RefreshPolicy.INCREMENTAL);
                Lakehouse.appendFromOutside(lake.table(TableName.parse("t")));
            }
            List<String> writes = new ArrayList<>();
            for (long version = 0; Files.exists(DeltaLogFiles.commit(lake.table(view.name()), version)); version++) {
                String commit = Files.readString(DeltaLogFiles.commit(lake.table(view.name()), version));
                Pattern.compile("(?s)\"WRITE\".*(race-\\d+)")
                        .matcher(commit)
                        .results()
                        .forEach(found -> writes.add(found.group(1)));
            }
            assertThat(writes).hasSize(RACES + 1).doesNotHaveDuplicates();
        } finally {
            for (Process racer : racers) {
                racer.destroyForcibly().waitFor();
            }
        }
    }

    private static Process racer(Path folder, String first) throws IOException {
        Path engine = Checkout.ROOT.resolve("refresh-worker/engine/target");
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "@" + Checkout.ROOT.resolve("deploy/jvm.options"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Checkout.ROOT.resolve("system-tests/target/test-classes") + ":" + engine
                                + "/io.lakeviews.engine.jar",
                        Racer.class.getName(),
                        folder.resolve("lake").toString(),
                        folder.resolve("scratch").toString(),
                        first)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
