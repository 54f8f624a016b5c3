package io.lakeviews.system;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs, triggers and schedules, through HTTP and the command line. */
class RunsIT {
    @Test
    void skipsTheDescendantsOfAFailureAndGoesOnElsewhere() throws Exception {
        Lakehouse house = AllInOne.lakehouse("branches");
        house.sql("""
                ALTER LAKEHOUSE branches SET PROPERTIES (mlv.trigger = on_demand); CREATE TABLE t AS SELECT 1 AS n;
                CREATE MATERIALIZED LAKE VIEW strict (CONSTRAINT small CHECK (n < 5)) AS SELECT n FROM t;
                CREATE MATERIALIZED LAKE VIEW below AS SELECT n FROM strict; CREATE MATERIALIZED LAKE VIEW beside AS SELECT n FROM t;
                INSERT INTO t VALUES (7)""");
        Checkout.Exit refresh = AllInOne.mlv("refresh", "--lakehouse", "branches");
        assertThat(refresh.status()).isEqualTo(1);
        assertThat(refresh.output())
                .contains("strict: Failed", "below: Skipped")
                .containsPattern("beside +IncrementalRefresh");
        assertThat(AllInOne.mlv("status").output())
                .containsPattern("below +Blocked")
                .contains("CONSTRAINT_VIOLATED");
        assertThat(house.sql("UPDATE t SET n = 2 WHERE n = 7; REFRESH MATERIALIZED LAKE VIEW below"))
                .contains("RefreshPolicy,IncrementalRefresh");
        assertThat(house.sql("SELECT n FROM below")).containsExactlyInAnyOrder("1", "2");
        assertThat(AllInOne.mlv("runs", "--view", "branches.dbo.strict", "--format", "csv")
                        .output())
                .contains("Failed,,CONSTRAINT_VIOLATED");
        assertThat(AllInOne.mlv("refresh", "--nonsense").status()).isEqualTo(2);
    }

    @Test
    void fortyOverlappingRequestsAllComplete() throws Exception {
        Lakehouse house = AllInOne.lakehouse("overlap");
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW v0 AS SELECT n FROM t; CREATE MATERIALIZED LAKE VIEW v1 AS SELECT sum(n) AS n FROM v0; CREATE MATERIALIZED LAKE VIEW v2 AS SELECT n FROM v0 UNION ALL SELECT n FROM v1");
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
            ids.add(house.server()
                    .call(
                            "POST",
                            "/api/runs",
                            RefreshRequest.of(
                                    List.of(TableName.parse("overlap.dbo.v" + i % 3)), i % 7 == 0 ? "full" : "optimal"),
                            Run.class)
                    .runId());
        }
        await().untilAsserted(() -> assertThat(ids)
                .allMatch(id -> house.server().get("/api/runs/" + id, Run.class).status() == Run.Status.Completed));
        await().untilAsserted(
                        () -> assertThat(house.sql("SELECT sum(n) FROM v2")).containsExactly("82"));
    }

    @Test
    void smallViewsStayFreshBesideALongRefreshUntilItIsCancelled() throws Exception {
        Lakehouse house = AllInOne.lakehouse("busy");
        // With more views than partitions, some share the long one's partition and all its worker.
        house.sql(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE work AS SELECT 1L AS size; CREATE MATERIALIZED LAKE VIEW long TBLPROPERTIES (mlv.trigger = on_demand) AS SELECT max(sha2(concat(id, size), 512)) AS h FROM range(100000) JOIN (SELECT size, explode(sequence(1, size)) FROM work);"
                        + IntStream.range(0, 13)
                                .mapToObj(i ->
                                        "CREATE MATERIALIZED LAKE VIEW small" + i + " AS SELECT sum(n) AS n FROM t;")
                                .collect(joining())
                        + "INSERT INTO work VALUES (100000)");
        String run = house.server()
                .call(
                        "POST",
                        "/api/runs",
                        RefreshRequest.of(List.of(TableName.parse("busy.dbo.long")), "optimal"),
                        Run.class)
                .runId();
        await().until(() -> house.view("dbo.long").state() == ViewStatus.State.Refreshing);
        Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
        await().until(() -> IntStream.range(0, 13)
                .allMatch(i ->
                        house.view("dbo.small" + i).lastRefresh().outcome().policy() == RefreshPolicy.INCREMENTAL));
        assertThat(house.sql("SELECT n FROM small12")).containsExactly("2");
        // These all wait behind it, and one is too many.
        ExecutorService callers = Executors.newCachedThreadPool();
        CompletionService<String> waiting = new ExecutorCompletionService<>(callers);
        for (int i = 0; i <= 100; i++) {
            Future<String> unused = waiting.submit(
                    () -> String.valueOf(catchThrowable(() -> house.sql("REFRESH MATERIALIZED LAKE VIEW long"))));
        }
        assertThat(waiting.take().get()).contains("100 scripts are running");
        callers.shutdown();

        await().until(() -> {
            Arrays.stream(house.server().get("/api/runs?limit=1000&status=InProgress&trigger=Request", Run[].class))
                    .forEach(open ->
                            house.server().call("POST", "/api/runs/" + open.runId() + "/cancel", null, Run.class));
            return callers.isTerminated();
        });
        await().until(() -> house.server().get("/api/runs/" + run, Run.class).status() == Run.Status.Cancelled);
    }

    @Test
    void refusesARequestPastTheLimit() {
        assertThatThrownBy(() -> AllInOne.lakehouse("main").sql("SELECT '" + "x".repeat(17 << 20) + "'"))
                .hasMessageContaining("over 16 MB");
    }

    @Test
    void aPauseHoldsChangesUntilItEnds() throws Exception {
        Lakehouse house = AllInOne.lakehouse("held");
        house.sql("CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW v AS SELECT sum(n) AS n FROM t");
        assertThat(AllInOne.mlv("pause", "held").output()).contains("default.held");
        Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
        await().until(() -> house.view("dbo.v").lagSeconds() > 1);
        assertThat(house.sql("SELECT n FROM v")).containsExactly("1");
        AllInOne.mlv("resume", "held");
        house.awaitIncremental("dbo.v", "n", "2");
    }

    @Test
    void servesFabricsRoutesAndFiresSchedules() throws Exception {
        Lakehouse house = AllInOne.lakehouse("timed");
        house.sql("CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED LAKE VIEW v AS SELECT sum(n) AS n FROM t");
        String base = "/v1/workspaces/default/lakehouses/timed";
        String jobs = base + "/jobs/refreshMaterializedLakeViews";
        var definition = AllInOne.http(
                "POST",
                base + "/mlvexecutiondefinitions",
                "token",
                "{'displayName': 'one', 'settings': {'refreshMode': 'Optimal'}, 'currentLakehouseExecutionContext': {'mode': 'Selected', 'selectedMlvs': ['dbo.v']}}");
        String data = "'executionData': {'mlvExecutionDefinitionId': '"
                + Json.read(definition.body(), JsonNode.class).path("id").asText() + "'}";
        var schedule = AllInOne.http(
                "POST",
                jobs + "/schedules",
                "token",
                "{'enabled': true, " + data
                        + ", 'configuration': {'type': 'Weekly', 'weekdays': ['Monday'], 'times': ['06:30'], 'localTimeZoneId': 'Romance Standard Time', 'startDateTime': '2099-01-01T00:00:00'}}");
        assertThat(List.of(definition.statusCode(), schedule.statusCode()))
                .as(schedule.body())
                .containsOnly(201);
        Lakehouse.appendFromOutside(house.path("Tables/dbo/t"));
        await().until(() -> house.view("dbo.v").lagSeconds() > 1);

        AllInOne.http(
                "PATCH",
                location(schedule),
                "token",
                "{'configuration': {'type': 'Cron', 'interval': 600, 'localTimeZoneId': 'UTC', 'startDateTime': '"
                        + LocalDateTime.now(ZoneOffset.UTC).plusSeconds(2).withNano(0) + "'}}");
        house.awaitIncremental("dbo.v", "n", "2");
        assertThat(AllInOne.http("GET", jobs + "/instances", "token", null).body())
                .containsOnlyOnce("Scheduled");

        assertThat(AllInOne.http("PATCH", location(definition), "token", "{'settings': {'refreshMode': 'Full'}}")
                        .body())
                .contains("dbo.v");
        var job = AllInOne.http("POST", jobs + "/instances", "token", "{" + data + "}");
        assertThat(job.statusCode()).isEqualTo(202);
        await().untilAsserted(() -> assertThat(
                        AllInOne.http("GET", location(job), "token", null).body())
                .contains("\"status\":\"Completed\"", "\"failureReason\":null"));
        assertThat(house.view("dbo.v").lastRefresh().outcome().reason()).isEqualTo(Reason.FULL_REQUESTED);
        assertThat(AllInOne.http("POST", jobs + "/instances", "token", null).statusCode())
                .isEqualTo(202);
        assertThat(AllInOne.http("DELETE", location(definition), "token", null).statusCode())
                .isEqualTo(200);
        assertThat(AllInOne.http("GET", location(schedule), "token", null).statusCode())
                .isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            GET  | /q/health/ready         |            |                     | 200 | UP
            GET  | /q/metrics              |            |                     | 401 | UNAUTHENTICATED
            GET  | /q/health/../metrics    |            |                     | 401 | UNAUTHENTICATED
            POST | /internal/engine/sql    |            | {}                  | 401 | UNAUTHENTICATED
            GET  | /q/metrics              | read-token |                     | 200 | mlv_queue_depth
            POST | /api/sql                | read-token | {'sql': 'SELECT 1'} | 403 | FORBIDDEN
            GET  | /q/openapi              | token      |                     | 200 | /api/schedules
            GET  | /api/quality            | token      |                     | 200 | totals
            POST | /api/sql                | token      | {'sql': 'SELEC 1'}  | 400 | SYNTAX_ERROR
            POST | /api/sql                | token      | {'sql':             | 400 | INVALID_REQUEST
            POST | /api/sql                | token      | {'sql': []}         | 400 | INVALID_REQUEST
            POST | /api/runs               | token      | {'views': ['nope']} | 404 | VIEW_NOT_FOUND
            POST | /api/runs               | token      | {'views': [null]}   | 400 | INVALID_REQUEST
            POST | /api/schedules          | token      | {'configuration': {'type': 'Daily'}} | 400 | times is missing
            """)
    void answersWithAFittingStatus(String method, String path, String token, String body, int status, String text)
            throws Exception {
        AllInOne.lakehouse("main");
        var response = AllInOne.http(method, path, requireNonNullElse(token, ""), body);
        assertThat(response.body()).contains(text);
        assertThat(response.statusCode()).isEqualTo(status);
    }

    @Test
    void refusesABusyPortAndABusyHomeInOneLine() throws Exception {
        int port = URI.create(AllInOne.lakehouse("main").server().url()).getPort();
        assertThat(Checkout.run("", Checkout.LAUNCHER, "demo", "--exit", "--port", port, "--home", Checkout.temporary())
                        .output()
                        .lines()
                        .skip(1))
                .singleElement()
                .asString()
                .contains("Port " + port + " is in use");
        assertThat(AllInOne.mlv("serve", "--port", "0").output().lines())
                .singleElement()
                .asString()
                .contains("Another server");
    }

    private static String location(HttpResponse<String> response) {
        return response.headers().firstValue("Location").orElseThrow();
    }
}
