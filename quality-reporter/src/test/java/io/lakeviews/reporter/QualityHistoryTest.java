package io.lakeviews.reporter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCode;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.ConstraintCount;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand.Action;
import io.lakeviews.contracts.refresh.RefreshCommand.Cause;
import io.lakeviews.contracts.refresh.RefreshCounts;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ClockUse;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Shortcut;
import io.lakeviews.support.Database;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QualityHistoryTest {
    private static final TableName V = TableName.parse("v");
    private static final TableName W = TableName.parse("w");
    private static final TableName METRICS = Lake.metricsTable(V);

    private record Settings(
            String lake,
            URI address,
            String token,
            Optional<String> readToken,
            Set<Service> services,
            String databaseUrl,
            Optional<String> databaseUser,
            Optional<String> databasePassword)
            implements ServerConfig {}

    private String url = newDatabase();
    private Lake lake;
    private Database database;
    private Alerts alerts;
    private MetricsQueue table;
    private QualityHistory history;

    private Instant now = Instant.now();
    private TableName name = V;
    private String id = "first";
    private Cause cause = Cause.CHANGE;
    private List<SourcePin> pins = List.of();

    @BeforeEach
    void open(@TempDir Path root) {
        lake = new Lake(root);
        Disk.createFolder(lake.lakehouse(NameContext.DEFAULT));
        restart();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aFullRefreshWithNoNewDataCountsNothingAgainAndLeavesASpikeAsItIs() {
        spike();
        refresh(Reason.FULL_REQUESTED, 1100, 1061, 39, 0L, 39);

        assertThat(rules(V)).containsExactly("rule 39 39");
        assertThat(report(V).totals().violations()).isEqualTo(39);
        assertThat(report(V).totals().rowsDropped()).isEqualTo(39);
        assertThat(sent()).containsExactly("VIOLATION_SPIKE Raised v");
        assertThat(waiting()).extracting(row -> row.counts().totalViolations()).containsExactly(1L, 38L, 39L);

        refresh(Reason.FULL_REQUESTED, 1100, 1061, 1, 0L, 1);
        assertThat(sent()).containsExactly("VIOLATION_SPIKE Cleared v");
    }

    @Test
    void aViewThatAlwaysRefreshesInFullIsJudgedByItsNewRows() {
        refresh(Reason.FIRST_BUILD, 100_000, 0, 100, 100L, 100);
        refresh(Reason.POLICY_FULL, 100_100, 99_900, 130, 30L, 130);
        assertThat(alerts.open())
                .singleElement()
                .extracting(Alert::message)
                .asString()
                .contains("30.0% of 100 new rows");

        refresh(Reason.POLICY_FULL, 100_100, 99_970, 131, 1L, 131);
        assertThat(alerts.open()).hasSize(1);
        refresh(Reason.POLICY_FULL, 100_200, 99_969, 131, 0L, 131);
        assertThat(alerts.open()).isEmpty();
    }

    @Test
    void countsAndAlertsFollowARenameAndEndWithADrop() {
        spike();
        RefreshResult away = result(Action.RENAME, null, null, W);
        history.onResult(away);
        history.onLag(new LagReport(V, 9, 1, id));

        assertThat(rules(W)).containsExactly("rule 39 39");
        assertThat(rules(V)).isEmpty();
        assertThat(alerts.open()).extracting(Alert::view).containsExactly(W, W);

        name = W;
        history.onResult(result(Action.RENAME, null, null, V));
        history.onResult(away);
        name = V;
        assertThat(rules(V)).containsExactly("rule 39 39");

        history.onResult(result(Action.DROP, null, null, null));
        history.onLag(new LagReport(V, 9, 1, id));
        assertThat(alerts.open()).isEmpty();
        assertThat(rules(V)).containsExactly("rule 39 0");

        id = "second";
        refresh(Reason.FIRST_BUILD, 10, 0, 2, 2L, 2);
        assertThat(rules(V)).containsExactly("rule 2 2");
    }

    @Test
    void aQuietViewKeepsItsStandingCountAndARemovedRuleHasNone() {
        spike();
        assertThat(history.report(now.plusSeconds(1), Optional.empty()).rules())
                .extracting(QualityReport.Rule::standing)
                .containsExactly(39L);
        history.prune(now.plusSeconds(1));
        restart();
        assertThat(rules(V)).containsExactly("rule 0 39");

        refresh(Reason.SOURCE_CHANGED, 0, 0, 0, 0L, 1);
        assertThat(alerts.open()).isEmpty();

        succeed(Reason.DEFINITION_CHANGED, RefreshCounts.NONE);
        restart();
        assertThat(rules(V)).containsExactly("rule 0 0");
    }

    @Test
    void aCancelIsNoFailureAndAWaitIsNoRefresh() {
        fail(CommonError.CANCELLED);
        fail(ViewError.SOURCE_EMPTIED);
        fail(CommonError.CANCELLED);
        cause = Cause.DEFINITION;
        fail(SqlError.INVALID_DATA);
        cause = Cause.CHANGE;
        fail(SqlError.INVALID_DATA);
        fail(SqlError.INVALID_DATA);

        assertThat(report(V).totals()).isEqualTo(new QualityReport.Totals(5, 3, 0, 0, 0));
        assertThat(waiting())
                .extracting(Outcome::status)
                .containsExactly("Cancelled", "Cancelled", "Failed", "Failed", "Failed");
        assertThat(sent()).isEmpty();
        fail(SqlError.INVALID_DATA);
        assertThat(sent()).containsExactly("REPEATED_FAILURES Raised v");
    }

    @Test
    void theRowThatStopsAViewCountsOnceHoweverOftenItIsTried() {
        fail(ViewError.CONSTRAINT_VIOLATED);
        fail(ViewError.CONSTRAINT_VIOLATED);
        assertThat(rules(V)).containsExactly("rule 1 0");

        succeed(Reason.SOURCE_CHANGED, RefreshCounts.NONE);
        fail(ViewError.CONSTRAINT_VIOLATED);
        assertThat(rules(V)).containsExactly("rule 2 0");
    }

    @Test
    void aRefreshThatOnlyTheMetricsTableSetOffAddsNoRowToIt() throws Exception {
        TableName elsewhere = Lake.metricsTable(TableName.parse("other.dbo.v"));
        Disk.createFolder(lake.table(METRICS));
        Shortcut.create(lake, lake.table(TableName.parse("linked")), lake.table(METRICS));
        for (int version = 0; version < 3; version++) {
            pins = List.of(
                    pin(METRICS, version, Map.of()),
                    pin(TableName.parse("linked"), version, Map.of()),
                    pin(W, version, Map.of(elsewhere.toString(), (long) version, "default.main.dbo.t", 7L)));
            succeed(Reason.SOURCE_CHANGED, RefreshCounts.NONE);
            fail(SqlError.INVALID_DATA);
            restart();
        }
        assertThat(waiting()).hasSize(1);
        assertThat(report(V).totals().refreshes()).isEqualTo(6);

        pins = List.of(pins.get(0), pins.get(1), pin(W, 3, Map.of(elsewhere.toString(), 3L, "default.main.dbo.t", 8L)));
        fail(SqlError.INVALID_DATA);
        cause = Cause.REQUEST;
        succeed(Reason.SOURCE_CHANGED, RefreshCounts.NONE);
        assertThat(waiting()).hasSize(3);
    }

    @Test
    void eachRowIsWrittenOnceWhateverAnEarlierClockOrDatabaseNumbered() throws Exception {
        // As the first release left it, under a clock that was years ahead.
        succeed(Reason.SOURCE_CHANGED, RefreshCounts.NONE);
        long ahead = 4_000_000_000_000_000L;
        Outcome row = waiting().get(0);
        new MetricsTable(lake)
                .append("lakeviews-quality-reporter", List.of(new MetricsQueue.Pending(null, ahead, row)));
        database.update(List.of(Database.Update.of(
                "INSERT INTO quality.table_rows (place, body) VALUES (?, ?)",
                ahead,
                Json.write(Map.of("place", ahead, "outcome", row)))));
        table.write();
        assertThat(written()).isEqualTo(2);

        for (String next : List.of(url, newDatabase())) {
            url = next;
            restart();
            succeed(Reason.SOURCE_CHANGED, RefreshCounts.NONE);
            table.write();
        }
        assertThat(written()).isEqualTo(4);
        assertThat(waiting()).isEmpty();
    }

    @Test
    void anAlertClearsAfterItWasRaisedWhateverAnEarlierClockNumbered() {
        spike();
        Alert raised = alerts.open().get(0);
        long ahead = 4_000_000_000_000_000L;
        database.update(List.of(Database.Update.of(
                "UPDATE quality.deliveries SET place = ?, body = ?",
                ahead,
                Json.write(new Alerts.Delivery(ahead, raised)))));
        restart();
        refresh(Reason.SOURCE_CHANGED, 0, 0, 0, 0L, 0);

        assertThat(sent()).containsExactly("VIOLATION_SPIKE Raised v", "VIOLATION_SPIKE Cleared v");
    }

    @Test
    void opensADatabaseOfSchemaTwo() throws Exception {
        url = newDatabase();
        org.h2.tools.RunScript.execute(url, "", "", "src/test/resources/quality-2.sql", UTF_8, false);

        restart();

        assertThat(rules(TableName.parse("q"))).containsExactly("p 1 1");
    }

    @Test
    void goesOnFromTheFirstReleasesDatabase() throws Exception {
        url = newDatabase();
        org.h2.tools.RunScript.execute(
                url,
                "",
                "",
                Path.of(System.getProperty("lakeviews.checkout"), "system-tests/src/test/resources/released/1/db.sql")
                        .toString(),
                UTF_8,
                false);
        try (Connection released = DriverManager.getConnection(url, "", "");
                Statement sql = released.createStatement()) {
            // The view held then loses its rule, which that release did not note in the table standing.
            sql.execute(
                    "INSERT INTO quality.results SELECT 'later/done', view_name, 1799000000000, REGEXP_REPLACE(body, '\\[.*]', '[]') FROM quality.standing WHERE view_name LIKE '%held'");
        }
        restart();
        assertThat(history.report(Instant.ofEpochMilli(1799000000001L), Optional.empty())
                        .rules())
                .extracting(QualityReport.Rule::constraint)
                .containsExactly("positive");
        name = TableName.parse("kept");
        id = "dd2be41c-acb7-4951-8afc-1ef8e692e7bb";
        now = Instant.parse("2027-01-04T00:00:00Z");
        assertThat(history.report(Instant.EPOCH, Optional.empty()).totals().refreshes())
                .isEqualTo(24);
        assertThat(rules(name)).containsExactly("positive 201 201");

        // A result that the first release sent does not say which violations are new.
        succeed(
                Reason.FULL_REQUESTED,
                new RefreshCounts(
                        210,
                        201,
                        null,
                        9,
                        9,
                        0,
                        0,
                        List.of(new ConstraintCount("positive", Constraint.Action.DROP, 201, null, 201))));
        history.onResult(result(Action.RENAME, null, null, W));
        assertThat(rules(W)).containsExactly("positive 201 201");
        assertThat(alerts.open())
                .extracting(Alert::id, Alert::view)
                .containsExactly(org.assertj.core.groups.Tuple.tuple("e7e4295c-61b4-494e-9cae-022be831b0b2", W));
    }

    private static String newDatabase() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1";
    }

    private void restart() {
        Optional.ofNullable(database).ifPresent(Database::close);
        database = new Database(
                new Settings(
                        "", URI.create(""), "", Optional.empty(), Set.of(), url, Optional.empty(), Optional.empty()),
                "quality");
        alerts = new Alerts(database, Optional.empty());
        table = new MetricsQueue(database, lake);
        history = new QualityHistory(database, lake, alerts, table);
    }

    private void spike() {
        refresh(Reason.FIRST_BUILD, 1000, 0, 1, 1L, 1);
        refresh(Reason.SOURCE_CHANGED, 100, 0, 38, 38L, 39);
    }

    private void refresh(Reason reason, long rows, long removed, long violations, Long fresh, long standing) {
        succeed(
                reason,
                new RefreshCounts(
                        rows,
                        violations,
                        null,
                        rows - violations,
                        removed,
                        0,
                        0,
                        List.of(new ConstraintCount("rule", Constraint.Action.DROP, violations, fresh, standing))));
    }

    private void succeed(Reason reason, RefreshCounts counts) {
        history.onResult(result(
                Action.REFRESH,
                new RefreshOutcome(
                        reason.policy(),
                        reason,
                        "",
                        new TableVersion("table", 0, null),
                        List.of(),
                        counts,
                        0,
                        ClockUse.NONE,
                        null),
                null,
                null));
    }

    private void fail(ErrorCode code) {
        history.onResult(result(Action.REFRESH, null, Failure.of(code, ""), null));
    }

    private RefreshResult result(Action action, RefreshOutcome outcome, Failure failure, TableName renamedTo) {
        now = now.plusSeconds(1);
        return new RefreshResult(
                UUID.randomUUID().toString(),
                id,
                name,
                action,
                cause,
                now,
                1,
                outcome,
                failure,
                failure != null && failure.is(ViewError.CONSTRAINT_VIOLATED) ? List.of("rule") : List.of(),
                pins,
                renamedTo,
                null);
    }

    private static SourcePin pin(TableName source, long version, Map<String, Long> bases) {
        return new SourcePin(source, version, bases, null, false);
    }

    private QualityReport report(TableName view) {
        return history.report(Instant.EPOCH, Optional.of(view));
    }

    /** Each with its violations, and those that stand. */
    private List<String> rules(TableName view) {
        return report(view).rules().stream()
                .map(rule -> rule.constraint() + " " + rule.violations() + " " + rule.standing())
                .toList();
    }

    private List<String> sent() {
        List<String> sent = new ArrayList<>();
        alerts.publish(alert ->
                sent.add(alert.kind() + " " + alert.state() + " " + alert.view().table()));
        return sent;
    }

    private List<Outcome> waiting() {
        return database.read(MetricsQueue.Pending.class, "SELECT body FROM quality.table_rows ORDER BY place").stream()
                .map(MetricsQueue.Pending::outcome)
                .toList();
    }

    private long written() throws Exception {
        Path location = lake.table(METRICS);
        long rows = 0;
        for (long version = DeltaLogFiles.head(location, SourceHead.MISSING).version(); version >= 0; version--) {
            for (String line : Files.readAllLines(DeltaLogFiles.commit(location, version))) {
                rows += Json.read(
                                Json.read(line, JsonNode.class).at("/add/stats").asText("{}"), JsonNode.class)
                        .path("numRecords")
                        .asLong();
            }
        }
        return rows;
    }
}
