package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.cli.ApiClient;
import io.lakeviews.lake.DeltaLogFiles;
import io.lakeviews.lake.FolderListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A medallion over Delta tables that Fabric wrote and the CSV folders of its tutorial. */
final class PublicMedallion {
    private static final String SALES =
            "SELECT p.ProductName, count(*) AS orders, sum(o.OrderQty) AS units FROM %s o JOIN bronze.products p ON o.ProductID_FK = p.ProductID_K %s GROUP BY p.ProductName";

    private PublicMedallion() {}

    static void refreshesByItself(Lakehouse house, ApiClient reporter) throws IOException {
        Checkout.copy(Checkout.shared("adventureworks/adventureworks_orders"), house.path("Tables/bronze/orders"));
        Checkout.copy(Checkout.shared("adventureworks/adventureworks_products"), house.path("Tables/bronze/products"));
        Checkout.copy(Checkout.shared("fabric-tutorial/orders"), house.path("Tables/bronze/web_orders"));
        Checkout.copy(Checkout.shared("fabric-tutorial/sales"), house.path("Files/sales"));
        house.sql("""
                CREATE SCHEMA silver; CREATE SCHEMA gold;
                CREATE MATERIALIZED LAKE VIEW silver.orders (CONSTRAINT several CHECK (OrderQty > 1) ON MISMATCH DROP) AS SELECT * FROM bronze.orders;
                CREATE MATERIALIZED LAKE VIEW gold.sales AS %s;
                CREATE MATERIALIZED LAKE VIEW silver.sales USING OneLake_Files OPTIONS (format 'csv', header true,
                  path 'abfss://default@onelake.dfs.fabric.microsoft.com/%s.Lakehouse/Files/sales/');
                CREATE MATERIALIZED LAKE VIEW gold.volume AS
                  SELECT 'web' AS source, count(*) AS n FROM bronze.web_orders UNION ALL SELECT 'sales', count(*) FROM silver.sales
                """.formatted(SALES.formatted("silver.orders", ""), house.name()));
        long singles = Long.parseLong(house.sql("SELECT count(*) FROM bronze.orders WHERE (OrderQty > 1) IS NOT TRUE")
                .get(0));
        Path gold = house.path("Tables/gold/sales");

        Lakehouse.appendFromOutside(house.path("Tables/bronze/orders"));
        await().until(() -> Files.exists(DeltaLogFiles.commit(gold, 1)));
        house.awaitIncremental(
                "gold.sales",
                "*",
                house.sql(SALES.formatted("bronze.orders", "WHERE o.OrderQty > 1"))
                        .toArray(String[]::new));
        assertThat(singles).isPositive();
        await().untilAsserted(() -> assertThat(reporter.get("/q/metrics", String.class))
                .containsPattern("mlv_constraint_violations_total\\{.*constraint=\"several\".*view=\"default."
                        + house.name() + ".silver.orders\".*} " + 2 * singles + "\\.0"));

        house.awaitIncremental(
                "gold.volume",
                "*",
                "web," + addCopy(house.path("Tables/bronze/web_orders")),
                "sales," + addCopy(house.path("Files/sales")));
    }

    /** Gives the number of data lines in the folder afterwards. */
    private static long addCopy(Path folder) throws IOException {
        List<Path> files = new ArrayList<>(FolderListing.of(folder).stream()
                .map(file -> folder.resolve(file.path()))
                .toList());
        files.add(Files.copy(files.get(0), folder.resolve("copy.csv")));
        long lines = 0;
        for (Path file : files) {
            lines += Files.readAllLines(file).size() - 1;
        }
        return lines;
    }
}
