package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.ViewCommit;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Separate services under faults, while a writer changes their sources. {@code -Dfaults} is how many are injected, by
 * default one of each kind, and {@code -Dfaults.seed} picks their order and their victims.
 */
class FaultsSystemIT {
    /** {@code T} stands for the source table. Both of the diamond's paths must show one version of it. */
    private static final Map<String, String> RESULTS = Map.of(
            "clean", "SELECT * FROM T WHERE id % 7 != 0",
            "latest",
                    "SELECT grp, id FROM (SELECT *, row_number() OVER (PARTITION BY grp ORDER BY amount, id) AS r FROM T) WHERE r = 1",
            "sums", "SELECT grp, sum(amount) AS total, count(*) AS kept FROM CLEAN GROUP BY grp",
            "diamond", "SELECT grp, count_if(id % 7 != 0), count(*) FROM T GROUP BY grp");

    private final Random random = new Random(Long.getLong("faults.seed", 1));

    @Test
    void noRowIsWrongLostOrDoubled() throws Exception {
        try (Fleet fleet = new Fleet()) {
            Lakehouse house = fleet.lakehouse();
            SourceWriter writer = new SourceWriter(house, new Random(random.nextLong()));
            house.sql(
                    "CREATE MATERIALIZED LAKE VIEW clean (CONSTRAINT lucky CHECK (id % 7 != 0) ON MISMATCH DROP) AS SELECT * FROM t;"
                            + "CREATE MATERIALIZED LAKE VIEW latest AS " + RESULTS.get("latest") + ";"
                            + "CREATE MATERIALIZED LAKE VIEW sums AS " + RESULTS.get("sums") + ";"
                            + "CREATE MATERIALIZED LAKE VIEW diamond AS SELECT grp, coalesce(kept, 0) AS kept, n FROM (SELECT grp, count(*) AS n FROM t GROUP BY grp) LEFT JOIN sums USING (grp);"
                            + "CREATE MATERIALIZED LAKE VIEW raw USING OneLake_Files OPTIONS (format csv, header true, path 'Files/in/');"
                            + Faults.churn(0));
            Faults faults = new Faults(fleet, writer, random);
            int count = Integer.getInteger("faults", faults.kinds());
            try (writer) {
                writer.start();
                for (int injected = 0; injected < count; injected++) {
                    long before = version(house, "diamond");
                    await("A refresh after fault " + injected)
                            .atMost(Duration.ofMinutes(4))
                            .pollInSameThread()
                            .until(() -> {
                                fleet.restartStopped();
                                return version(house, "diamond") > before;
                            });
                    System.out.println(LocalTime.now(ZoneOffset.UTC).withNano(0) + " Fault " + (injected + 1) + ": "
                            + faults.injectNext());
                }
            }

            // Nothing asks for a refresh.
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(2))
                    .pollInSameThread()
                    .ignoreExceptions()
                    .untilAsserted(() -> {
                        fleet.restartStopped();
                        assertThat(fleet.lakehouse().server().get("/api/views", ViewStatus[].class))
                                .allMatch(view -> view.state() == ViewStatus.State.Fresh);
                        assertThat(fleet.lakehouse().server().get("/api/runs?status=InProgress", Run[].class))
                                .isEmpty();
                        for (Map.Entry<String, String> view : RESULTS.entrySet()) {
                            assertThat(differing(
                                            fleet,
                                            view.getKey(),
                                            view.getValue().replace("CLEAN", "clean")))
                                    .as(view.getKey())
                                    .isEmpty();
                        }
                        assertThat(fleet.lakehouse().sql("SELECT n FROM raw"))
                                .containsExactlyInAnyOrderElementsOf(writer.fileRows());
                    });
            assertThat(fleet.lakehouse()
                            .server()
                            .call("POST", "/api/verify", new NameList(null, null, null, null), Verification[].class))
                    .allMatch(view -> view.verdict() == Verification.Verdict.EQUAL);
            RESULTS.forEach((view, query) -> random.ints(
                            2 + count / 15, 0, commits(house, view).size())
                    .mapToObj(commits(house, view)::get)
                    .forEach(commit -> checkVersion(fleet, writer, view, query, commit.outcome())));
            checkCounts(fleet, commits(house, "clean"));
        }
    }

    private static void checkVersion(
            Fleet fleet, SourceWriter writer, String view, String query, RefreshOutcome outcome) {
        for (SourceVersion source : outcome.sources()) {
            query = source.source().table().equals("t")
                    ? query.replace("FROM T", "FROM " + writer.rowsAt(source.at()))
                    : query.replace(
                            "CLEAN", "clean VERSION AS OF " + source.at().version());
        }
        assertThat(differing(fleet, view + " VERSION AS OF " + outcome.view().version(), query))
                .as("%s after %s", view, outcome)
                .isEmpty();
    }

    private static void checkCounts(Fleet fleet, List<ViewCommit> commits) {
        long violations = commits.stream()
                .mapToLong(commit -> commit.outcome().counts().totalViolations())
                .sum();
        long firstTime = commits.stream()
                .flatMap(commit -> commit.outcome().counts().constraints().stream())
                .mapToLong(ConstraintCount::newViolations)
                .sum();
        String standing =
                fleet.lakehouse().sql("SELECT count(*) FROM t WHERE id % 7 = 0").get(0);
        assertThat(commits).extracting(ViewCommit::commandId).doesNotHaveDuplicates();
        await().pollInterval(Duration.ofSeconds(2)).ignoreExceptions().untilAsserted(() -> {
            JsonNode rule = fleet.reporter()
                    .get("/api/quality?view=clean", JsonNode.class)
                    .at("/rules/0");
            assertThat(rule.path("violations") + " " + rule.path("standing")).isEqualTo(firstTime + " " + standing);
            assertThat(fleet.lakehouse().sql("SELECT sum(TotalViolations) FROM sys_dq_metrics WHERE MLVName = 'clean'"))
                    .containsExactly("" + violations);
        });
        System.out.println("The first view made " + commits.size() + " commits, with " + violations + " violations.");
    }

    private static List<String> differing(Fleet fleet, String stored, String query) {
        return fleet.lakehouse()
                .sql("(SELECT * FROM %1$s EXCEPT ALL (%2$s)) UNION ALL ((%2$s) EXCEPT ALL SELECT * FROM %1$s)"
                        .formatted(stored, query));
    }

    private static List<ViewCommit> commits(Lakehouse house, String view) {
        return LongStream.rangeClosed(0, version(house, view))
                .mapToObj(version -> ViewCommit.at(house.path("Tables/dbo/" + view), version))
                .flatMap(Optional::stream)
                .toList();
    }

    private static long version(Lakehouse house, String view) {
        return DeltaLogFiles.head(house.path("Tables/dbo/" + view), SourceHead.MISSING)
                .version();
    }
}
