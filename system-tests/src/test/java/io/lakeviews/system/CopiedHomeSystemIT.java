package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.cli.LocalServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CopiedHomeSystemIT {
    @Test
    void aCopyFollowsItsOwnTablesAndFolders() throws Exception {
        Path first = Checkout.temporary();
        try (LocalServer server = Checkout.serve(first)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), first.resolve("lake"), "main");
            Files.writeString(Files.createDirectories(house.path("Files/in")).resolve("a.csv"), "id\n1\n");
            house.sql("CREATE TABLE t AS SELECT id FROM range(1, 100); CREATE SHORTCUT link TO 'Tables/dbo/t'");
            // As the first release made them.
            Files.createSymbolicLink(house.path("Tables/dbo/older"), house.path("Tables/dbo/t"));
            house.sql("""
                    CREATE MATERIALIZED LAKE VIEW linked AS SELECT max(id) AS id FROM link UNION ALL SELECT max(id) FROM older;
                    CREATE MATERIALIZED LAKE VIEW loaded USING OneLake_Files OPTIONS (format csv, header true, path 'Files/in/', refresh_mode 'APPEND_ONLY')""");
            // Its row is now in the view alone.
            Files.delete(house.path("Files/in/a.csv"));
        }
        Path second = Checkout.temporary().resolve("copy");
        Checkout.succeeds("cp", "-a", first, second);

        try (LocalServer server = Checkout.serve(second)) {
            Lakehouse house = new Lakehouse(server.awaitReady(), second.resolve("lake"), "main");
            house.sql("INSERT INTO t VALUES (200)");
            Files.writeString(house.path("Files/in/b.csv"), "id\n2\n");

            house.awaitIncremental("dbo.linked", "id", "200", "200");
            house.awaitIncremental("dbo.loaded", "id", "1", "2");
            assertThat(house.sql("SELECT count(*) FROM older")).containsExactly("100");
        }
    }
}
