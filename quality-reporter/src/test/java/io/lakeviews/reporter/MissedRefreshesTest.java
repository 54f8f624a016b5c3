package io.lakeviews.reporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.ViewCommit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissedRefreshesTest {
    private static final TableName VIEW = TableName.parse("v");

    @Test
    void findsTheRefreshesSinceTheLastThatWasCounted(@TempDir Path root) throws Exception {
        Lake lake = new Lake(root);
        List<String> commits = List.of(
                "WRITE old",
                "WRITE counted",
                "WRITE lost",
                "OPTIMIZE lost",
                "RENAME renamed",
                "WRITE also-lost",
                "WRITE new");
        RefreshOutcome outcome = new RefreshOutcome(
                RefreshPolicy.INCREMENTAL,
                Reason.SOURCE_CHANGED,
                "",
                new TableVersion("", commits.size() - 1, null),
                List.of(),
                RefreshCounts.NONE,
                0,
                ClockUse.NONE,
                null);
        Files.createDirectories(DeltaLogFiles.log(lake.table(VIEW)));
        for (String commit : commits) {
            String[] words = commit.split(" ", -1);
            String progress = Json.write(
                    Map.of("commandId", words[1], "definition", ViewDefinition.of("id", VIEW, ""), "outcome", outcome));
            Files.write(
                    DeltaLogFiles.commit(lake.table(VIEW), commits.indexOf(commit)),
                    List.of(
                            Json.write(Map.of("commitInfo", Map.of("operation", words[0], "timestamp", 1))),
                            Json.write(Map.of(
                                    "domainMetadata",
                                    Map.of("domain", ViewCommit.DOMAIN, "configuration", progress)))));
        }
        RefreshResult result = new RefreshResult(
                "new",
                "id",
                VIEW,
                RefreshCommand.Action.REFRESH,
                RefreshCommand.Cause.CHANGE,
                Instant.EPOCH,
                0,
                outcome,
                null,
                List.of());

        assertThat(MissedRefreshes.before(
                        result, lake, Instant.EPOCH, found -> found.commandId().equals("counted")))
                .extracting(RefreshResult::commandId)
                .containsExactly("lost", "also-lost");
        assertThat(MissedRefreshes.before(result, lake, Instant.now(), found -> false))
                .isEmpty();
    }
}
