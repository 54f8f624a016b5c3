package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.cli.LocalServer;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.names.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Real PySpark over Spark Connect. The notebook's side is in {@code clients/fmlv/tests}. */
class NotebookSystemIT {
    @Test
    void aPythonViewFollowsItsSourcesAfterPythonHasExited() throws Exception {
        Path python = Checkout.tool("python");
        Path home = Checkout.temporary();
        Path client = Checkout.ROOT.resolve("clients/fmlv");
        int port = Checkout.freePort();
        Map<String, String> environment = new HashMap<>(Checkout.ENVIRONMENT);
        environment.put("PYSPARK_PYTHON", python.toString());
        try (LocalServer server =
                new LocalServer(Checkout.LAUNCHER, home, environment, "--port", "0", "--spark-connect", "" + port)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), home.resolve("lake"), "notebook");
            Files.writeString(
                    Files.createDirectories(house.path("Tables/dbo/regions")).resolve("a.csv"), "id,name\n1,north\n");

            Checkout.succeeds(
                    "env",
                    "PYTHONPATH=" + client.resolve("src"),
                    "SPARK_REMOTE=sc://localhost:" + port + "/;token=" + Files.readString(home.resolve("token")),
                    python,
                    "-B",
                    "-m",
                    "pytest",
                    "-q",
                    "--tb=short",
                    "-p",
                    "no:cacheprovider",
                    "-W",
                    "ignore",
                    client.resolve("tests"));

            house.sql("INSERT INTO shop.orders VALUES (10, 2, 7), (11, 1, 13); DELETE FROM shop.orders WHERE id = 1");
            house.awaitIncremental("shop.sales", "*", "10,BELL!,7");
            house.awaitIncremental("shop.`order totals`", "*", "1,13", "2,17");
            assertThat(house.view("shop.sales").sources())
                    .extracting(TableName::table)
                    .containsExactly("orders", "items");
            assertThat(house.server()
                            .call(
                                    "POST",
                                    "/api/verify",
                                    new NameList(null, "notebook", null, null),
                                    Verification[].class))
                    .extracting(Verification::verdict)
                    .containsOnly(Verification.Verdict.EQUAL);

            // A server that has not opted in runs no Python, whoever asks.
            assertThat(AllInOne.lakehouse("notebook")
                            .failure(
                                    "CREATE SCHEMA notebook.shop; CREATE TABLE shop.orders (id INT); CREATE TABLE shop.items (id INT);"
                                            + house.view("shop.sales").definition()))
                    .contains("UDF_IN_VIEW", "mlv.python.enabled");
        }
    }
}
