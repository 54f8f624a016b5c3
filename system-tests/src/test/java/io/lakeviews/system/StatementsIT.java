package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.api.Lineage;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** The view statements, through the HTTP API of a real server. */
class StatementsIT {
    private Lakehouse house;

    @BeforeEach
    void open(TestInfo test) {
        house = AllInOne.lakehouse(test.getTestMethod().orElseThrow().getName().toLowerCase(Locale.ROOT));
    }

    @Test
    void publicData() throws Exception {
        PublicMedallion.refreshesByItself(house, house.server());
    }

    @Test
    void fabricForms() throws Exception {
        Files.writeString(
                Files.createDirectories(house.path("Tables/bronze/regions")).resolve("part1.csv"),
                "Region Id,Name\n1,North\n2,South\n");
        List<String> created = house.sql("""
                -- A leading comment; with a semicolon
                CREATE SCHEMA IF NOT EXISTS bronze; CREATE SCHEMA IF NOT EXISTS fabricforms.SILVER; CREATE SCHEMA gold;
                CREATE TABLE IF NOT EXISTS bronze.products (id INT, name STRING, price DOUBLE);
                CREATE TABLE IF NOT EXISTS bronze.orders (id INT, product INT, region INT, quantity INT, day DATE);
                INSERT INTO bronze.products VALUES (1, 'Kettle; steel', 20.0), (2, 'Toaster', 35.5);
                INSERT INTO bronze.orders VALUES (1, 1, 1, 2, '2026-05-01'), (2, 2, 2, 1, '2026-05-02'), (3, 2, 9, 0, '2026-05-02');
                ALTER TABLE bronze.orders SET TBLPROPERTIES (delta.enableChangeDataFeed = true);
                SET smallest = 0; SET spark.microsoft.delta.optimizeWrite.enabled = true;
                create or replace Materialized Lake View if not exists fabricforms.silver.Order_Lines(
                  CONSTRAINT has_quantity CHECK(Quantity != ${smallest}) on mismatch Drop,
                  CONSTRAINT has_id CHECK (id IS NOT NULL AND (name LIKE '%)%' OR true)) ON MISMATCH FAIL)
                (REFRESH_HINT by_id UNIQUE(id))
                COMMENT"Orders, joined" PARTITIONED BY(day) TBLPROPERTIES(delta.enableChangeDataFeed=true, "owner"="sales", 'tier'='2')
                AS SELECT o.id, p.name, r.Name AS Region, o.quantity AS Quantity, o.quantity * p.price AS amount, o.day
                FROM fabricforms.bronze.`orders` o LEFT JOIN bronze.products p ON o.product = p.id LEFT JOIN bronze.`regions` r ON o.region = r.`Region Id`""");
        assertThat(created)
                .containsSubsequence(
                        "MVName,default.fabricforms.silver.order_lines",
                        "RefreshPolicy,FullRefresh",
                        "TotalRowsProcessed,3",
                        "TotalRowsDropped,1",
                        "TotalViolations,1",
                        "ViolationsPerConstraint,{\"has_quantity\":1,\"has_id\":0}",
                        "Reason,FIRST_BUILD");
        house.sql("""
                CREATE MATERIALIZED LAKE VIEW gold.sums AS SELECT name, SUM(amount) AS total, ROUND(AVG(amount), 2) AS mean FROM silver.order_lines GROUP BY name;
                CREATE MATERIALIZED LAKE VIEW gold.counts AS SELECT DISTINCT name, count(*) AS n FROM silver.ORDER_LINES GROUP BY name;
                CREATE MATERIALIZED LAKE VIEW gold.names AS SELECT name FROM silver.order_lines GROUP BY name;
                CREATE MATERIALIZED LAKE VIEW gold.latest AS SELECT name, max(day) AS day FROM (SELECT * FROM silver.order_lines) x GROUP BY name;
                CREATE MATERIALIZED LAKE VIEW gold.regions AS SELECT name, min(region) AS region FROM silver.order_lines GROUP BY name;
                CREATE MATERIALIZED LAKE VIEW gold.labels AS SELECT * FROM VALUES ('Toaster', 'T'), ('Kettle; steel', 'K') AS v(name, label);
                USE gold;
                CREATE MATERIALIZED LAKE VIEW report AS SELECT label, total, mean, n, day, region FROM sums JOIN counts USING (name) JOIN names USING (name)
                  JOIN latest USING (name) JOIN regions USING (name) JOIN labels USING (name);
                INSERT INTO bronze.orders VALUES (4, 1, 1, 1, '2026-05-03');""");
        house.awaitIncremental("gold.report", "*", "K,60.0,30.0,2,2026-05-03,North", "T,35.5,35.5,1,2026-05-02,South");
        assertThat(house.sql("SHOW MATERIALIZED LAKE VIEWS IN silver"))
                .singleElement()
                .asString()
                .startsWith("order_lines,");
        assertThat(house.sql(house.sql("SHOW CREATE MATERIALIZED LAKE VIEW silver.order_lines")
                        .get(0)))
                .contains("RefreshPolicy,NoRefresh");
        assertThat(house.sql("REFRESH MATERIALIZED LAKE VIEW gold.sums FULL")).contains("Reason,FULL_REQUESTED");
        assertThat(house.sql("EXPLAIN MATERIALIZED LAKE VIEW gold.sums").toString())
                .contains("Aggregate by (name)", "hidden table");
        assertThat(house.server().get("/api/lineage", Lineage.class).nodes())
                .contains(new Lineage.Node("default.fabricforms.bronze.regions", "folder", null, null));
        Checkout.Exit verified = AllInOne.mlv("verify", "--lakehouse", house.name());
        assertThat(verified.status()).as(verified.output()).isZero();
    }

    @Test
    void lifecycle() {
        house.sql(
                "CREATE TABLE t AS SELECT id FROM range(3); CREATE MATERIALIZED LAKE VIEW a AS SELECT id FROM t; CREATE MATERIALIZED LAKE VIEW b AS SELECT sum(a.id) AS s FROM a");
        String id = house.view("dbo.a").id();
        assertThat(house.failure("CREATE MATERIALIZED LAKE VIEW a AS SELECT 1 AS id"))
                .startsWith("VIEW_ALREADY_EXISTS");
        assertThat(house.sql("CREATE MATERIALIZED LAKE VIEW IF NOT EXISTS a AS SELECT 1 AS id")
                        .toString())
                .contains("differs");
        assertThat(house.failure("CREATE OR REPLACE MATERIALIZED LAKE VIEW a AS SELECT s AS id FROM b"))
                .startsWith("LINEAGE_CYCLE");
        assertThat(house.failure(
                        "CREATE OR REPLACE MATERIALIZED LAKE VIEW a (CONSTRAINT c CHECK (id > 0)) AS SELECT id FROM t"))
                .startsWith("CONSTRAINT_VIOLATED");
        assertThat(house.failure("CREATE MATERIALIZED LAKE VIEW c (CONSTRAINT c CHECK (id > 0)) AS SELECT id FROM t"))
                .startsWith("CONSTRAINT_VIOLATED");
        assertThat(house.path("Tables/dbo/c")).doesNotExist();
        assertThat(house.failure("DROP MATERIALIZED LAKE VIEW t")).startsWith("VIEW_NOT_FOUND");
        assertThat(house.failure("ALTER TABLE a SET TBLPROPERTIES ('mlv.triger' = 'x')"))
                .startsWith("INVALID_PROPERTY");

        house.sql("ALTER MATERIALIZED LAKE VIEW a RENAME TO renamed; INSERT INTO t VALUES (10)");
        house.awaitIncremental("dbo.b", "s", "13");
        assertThat(house.view("dbo.renamed").id()).isEqualTo(id);
        assertThat(house.history("dbo.b").stream()
                        .filter(step -> step.outcome() != null && step.outcome().policy() == RefreshPolicy.FULL))
                .hasSize(1);

        assertThat(house.sql("CREATE OR REPLACE MATERIALIZED LAKE VIEW renamed AS SELECT id AS other FROM t")
                        .toString())
                .contains("faulted", "dbo.b");
        assertThat(
                        house.sql(
                                "DROP MATERIALIZED LAKE VIEW renamed; DROP MATERIALIZED LAKE VIEW IF EXISTS renamed; SELECT s FROM b"))
                .containsExactly("13");
        await().until(() -> house.view("dbo.b").state() == ViewStatus.State.Faulted);
        house.sql("CREATE MATERIALIZED LAKE VIEW renamed AS SELECT id * 2 AS id FROM t");
        await().until(() -> house.view("dbo.b").state() == ViewStatus.State.Fresh);
        assertThat(house.sql("SELECT s FROM b")).containsExactly("26");
    }

    @Test
    void defaults() {
        house.sql("CREATE TABLE t AS SELECT 'x' AS text");
        String create = "CREATE MATERIALIZED LAKE VIEW v AS SELECT CAST(text AS INT) AS n FROM t";
        assertThat(house.failure(create)).contains("INVALID_DATA", "try_cast", "ALTER LAKEHOUSE");
        assertThat(house.sql("ALTER LAKEHOUSE defaults SET PROPERTIES ('mlv.spark.sql.ansi.enabled' = 'false'); "
                        + create + "; SELECT n, CAST('y' AS INT) FROM v"))
                .containsExactly("null,null");
        house.sql("ALTER LAKEHOUSE defaults UNSET PROPERTIES ('mlv.spark.sql.ansi.enabled')");
        await().until(() -> house.view("dbo.v").state() == ViewStatus.State.Failed);
        assertThat(house.failure("ALTER WORKSPACE elsewhere SET PROPERTIES ('mlv.spark.sql.ansi.enabled' = 'maybe')"))
                .startsWith("INVALID_PROPERTY");
    }

    @Test
    void errors() {
        assertThat(house.failure("SELECT 1;\n  CREATE MATERIALIZED VIEW v AS SELECT 1"))
                .contains("SYNTAX_ERROR", "Line 2, column 23", "expected LAKE");
        assertThat(house.failure(
                        "CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT c CHECK (a) ON MISMATCH SKIP) AS SELECT 1"))
                .contains("DROP or FAIL or WARN", "'SKIP'");
        assertThat(house.failure("SELECT ${missing}")).contains("${missing} is not set");
        assertThat(house.failure("SELECT * FROM nope")).contains("TABLE_NOT_FOUND", "default.errors.dbo.nope");
    }

    @Test
    void drops() throws Exception {
        house.sql("""
            CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS id; CREATE TABLE unread (id INT); CREATE SHORTCUT link TO 'Tables/s/t';
            CREATE MATERIALIZED LAKE VIEW direct AS SELECT * FROM s.t; CREATE MATERIALIZED LAKE VIEW linked AS SELECT * FROM link""");

        assertThat(house.sql("DROP TABLE unread")).isEmpty();
        assertThat(house.sql("DROP SHORTCUT link").toString())
                .contains("dbo.linked")
                .doesNotContain("direct");
        assertThat(house.sql("CREATE SHORTCUT link TO 'Tables/s/t'; ALTER TABLE s.t RENAME TO u")
                        .toString())
                .contains("dbo.direct", "dbo.linked");
        assertThat(house.sql("ALTER TABLE s.u RENAME TO t; DROP TABLE s.t").toString())
                .contains("dbo.direct", "dbo.linked");
        assertThat(house.sql("CREATE TABLE s.t (id INT); DROP SCHEMA s CASCADE").toString())
                .contains("dbo.direct", "dbo.linked");
    }

    @Test
    void everyRow() throws Exception {
        String query = "SELECT id FROM range(25000)";

        assertThat(AllInOne.mlv("sql", "--format", "csv", "-e", query).output().lines())
                .hasSize(25_001)
                .endsWith("24999");
        assertThat(Json.read(
                                AllInOne.mlv("sql", "--format", "json", "-e", "SET a = 1; " + query)
                                        .output(),
                                SqlReply.class)
                        .results())
                .extracting(result -> result.rows().size())
                .containsExactly(1, 25_000);
        assertThat(AllInOne.mlv("sql", "-e", query).output()).contains("Only the first 10000 rows");
        Checkout.Exit failed =
                AllInOne.mlv("sql", "--format", "csv", "-e", "SELECT 1 / (id - 199) FROM range(0, 200, 1, 200)");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.output()).contains("this result is incomplete", "INVALID_DATA");
    }

    @Test
    void fabricErrors() throws Exception {
        house.sql("CREATE SCHEMA s");
        String base = "/v1/workspaces/default/lakehouses/";

        assertThat(Stream.of(
                        AllInOne.http("GET", base + "fabricerrors/jobs/instances", "", null),
                        AllInOne.http("POST", base + "fabricerrors/jobs/instances", "read-token", null),
                        AllInOne.http("GET", base + "absent/jobs/instances", "token", null),
                        AllInOne.http("GET", base + "fabricerrors/jobs/Other/instances", "token", null),
                        AllInOne.http("GET", base + "fabricerrors/jobs/instances/none", "token", null),
                        AllInOne.http("POST", base + "fabricerrors/mlvexecutiondefinitions", "token", "{"),
                        AllInOne.http("PUT", base + "fabricerrors/jobs/instances", "token", null),
                        AllInOne.http("GET", "/v1/nothing", "token", null)))
                .map(reply -> reply.statusCode() + " "
                        + Json.read(reply.body(), JsonNode.class)
                                .path("errorCode")
                                .asText())
                .containsExactly(
                        "401 Unauthorized",
                        "403 InsufficientPrivileges",
                        "404 ItemNotFound",
                        "400 InvalidJobType",
                        "404 RUN_NOT_FOUND",
                        "400 INVALID_REQUEST",
                        "405 METHOD_NOT_ALLOWED",
                        "404 NOT_FOUND");
    }
}
