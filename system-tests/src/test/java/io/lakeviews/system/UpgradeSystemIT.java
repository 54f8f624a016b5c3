package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A lake and a database as the first release stored them, under {@code /srv/lakeviews}. */
class UpgradeSystemIT {
    @Test
    void opensWhatWasStoredAndRecoversItWithoutTheDatabase() throws Exception {
        Path home = Checkout.temporary().resolve("old");
        Checkout.copy(Checkout.ROOT.resolve("system-tests/src/test/resources/released/1"), home);
        for (Path file : Disk.files(home)) {
            if (file.toString().matches(".*\\.(json|sql)")) {
                Files.writeString(file, Files.readString(file).replace("/srv/lakeviews", home.toString()));
            }
        }
        org.h2.tools.RunScript.execute(
                "jdbc:h2:file:" + home.resolve("state/lakeviews") + ";DATABASE_TO_LOWER=TRUE",
                "",
                "",
                home.resolve("db.sql").toString(),
                UTF_8,
                false);

        List<ViewStatus> before;
        try (LocalServer server = Checkout.serve(home)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), home.resolve("lake"), "main");
            assertThat(house.view("dbo.held").paused()).isTrue();
            assertThat(house.server().get("/api/schedules", String.class)).contains("yearly");
            assertThat(house.history("dbo.sums").get(0).outcome().reason()).isEqualTo(Reason.FIRST_BUILD);

            before = goesOnIncrementally(house);
        }

        Disk.delete(home.resolve("state"));
        try (LocalServer server = Checkout.serve(home)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), home.resolve("lake"), "main");
            Checkout.succeeds(Checkout.LAUNCHER, "recover", "--home", home, "--lakehouse", "other");
            assertThat(house.sql("SHOW MATERIALIZED LAKE VIEWS")).isEmpty();
            assertThat(Checkout.succeeds(Checkout.LAUNCHER, "recover", "--home", home)
                            .lines())
                    .filteredOn(line -> line.startsWith("recover"))
                    .hasSize(before.size());
            assertThat(house.view("dbo.held").paused()).isTrue();
            assertThat(house.server().get("/api/schedules", String.class)).contains("yearly", "nextTimes");
            assertThat(goesOnIncrementally(house))
                    .usingRecursiveFieldByFieldElementComparatorOnFields(
                            "id", "definition", "sources", "columns", "properties")
                    .isEqualTo(before);
        }
    }

    private static List<ViewStatus> goesOnIncrementally(Lakehouse house) {
        house.sql("INSERT INTO t SELECT * FROM t; DELETE FROM t WHERE id = "
                + house.sql("SELECT min(id) FROM t").get(0));
        Run run = house.server().call("POST", "/api/runs?wait=true", null, Run.class);
        List<ViewStatus> views = List.of(house.server().get("/api/views", ViewStatus[].class));

        assertThat(run.status()).isEqualTo(Run.Status.Completed);
        assertThat(views)
                .extracting(view -> view.name().table())
                .containsExactly("held", "kept", "labels", "raw", "sums");

        // The changelog says that a view with COUNT(DISTINCT), as labels is, is rebuilt once.
        assertThat(Stream.of("held", "kept", "raw", "sums")
                        .flatMap(view -> house.history("dbo." + view).stream())
                        .map(Run.Step::outcome))
                .noneMatch(outcome ->
                        outcome.policy() == RefreshPolicy.FULL && outcome.view().version() > 0)
                .anyMatch(outcome -> outcome.policy() == RefreshPolicy.INCREMENTAL);
        assertThat(house.server()
                        .call("POST", "/api/verify", new NameList(null, null, null, null), Verification[].class))
                .extracting(Verification::verdict)
                .containsOnly(Verification.Verdict.EQUAL);
        assertThat(house.sql("SELECT path FROM `raw$files` WHERE NOT in_folder"))
                .containsExactly("a.csv");
        return views;
    }
}
