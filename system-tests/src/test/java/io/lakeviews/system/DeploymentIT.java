package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeploymentIT {
    @Test
    void deploysAFolderToTwoLakehousesAndChangesOnlyWhatDiffers(@TempDir Path folder, @TempDir Path exported)
            throws Exception {
        Lakehouse test = AllInOne.lakehouse("staging");
        Lakehouse live = AllInOne.lakehouse("live");
        test.sql("CREATE TABLE t AS SELECT id FROM range(10)");
        live.sql(
                "CREATE TABLE t AS SELECT id FROM range(10); CREATE SCHEMA gold; CREATE TABLE gold.total AS SELECT 0L AS old");
        Path total = Files.writeString(
                Files.createDirectory(folder.resolve("gold")).resolve("total.sql"),
                "SELECT sum(id) AS total FROM silver.kept");
        Path kept = Files.writeString(
                folder.resolve("z.sql"),
                "CREATE SCHEMA silver; USE silver; DROP MATERIALIZED LAKE VIEW IF EXISTS kept;\nCREATE MATERIALIZED LAKE VIEW IF NOT EXISTS kept AS SELECT id FROM dbo.t WHERE id >= ${least}; DELETE FROM dbo.t");

        assertThat(mlv("plan", folder, "staging", "least=8").output())
                .containsSubsequence(
                        "create_schema",
                        "create,default.staging.silver.kept",
                        "create,default.staging.gold.total",
                        "not_run,DELETE");
        assertThat(test.path("Tables/silver")).doesNotExist();
        assertThat(mlv("apply", folder, "staging", "least=8").status()).isZero();
        assertThat(mlv("apply", folder, "live", "least=5").output()).contains("NAME_IS_A_TABLE");
        assertThat(mlv("apply", folder, "live", "least=5", "--adopt").status()).isZero();
        assertThat(test.sql("SELECT * FROM gold.total")).containsExactly("17");
        assertThat(live.sql("SELECT * FROM gold.total UNION ALL SELECT * FROM gold.total VERSION AS OF 0"))
                .containsExactlyInAnyOrder("35", "0");

        assertThat(mlv("apply", folder, "staging", "least=8").output())
                .contains("unchanged")
                .doesNotContain("create", "rebuild");
        Files.writeString(total, "SELECT nope FROM silver.kept");
        assertThat(mlv("apply", folder, "staging", "least=1").status()).isEqualTo(1);
        assertThat(Stream.of("silver/kept", "gold/total")
                        .map(view -> DeltaLogFiles.commit(test.path("Tables/" + view), 1)))
                .noneMatch(Files::exists);

        assertThat(AllInOne.mlv("export", exported.toString(), "--lakehouse", "staging")
                        .status())
                .isZero();
        assertThat(mlv("plan", exported, "staging", "none=0").output().lines().skip(1))
                .hasSize(2)
                .allMatch(line -> line.startsWith("unchanged"));
        Files.delete(total);
        Files.writeString(kept, "CREATE MATERIALIZED LAKE VIEW silver.kept AS SELECT rand() AS r FROM t");
        assertThat(mlv("plan", folder, "staging", "none=0").output())
                .contains("Stops being incremental", "broken,default.staging.gold.total");
        assertThat(mlv("apply", folder, "staging", "none=0", "--prune").output())
                .contains("rebuild", "drop,default.staging.gold.total");
        assertThat(test.path("Tables/gold/total")).doesNotExist();
    }

    @Test
    void anExportDeploysToAnotherLakehouseWithItsProperties(@TempDir Path exported, @TempDir Path pinned)
            throws Exception {
        Lakehouse dev = AllInOne.lakehouse("dev");
        Lakehouse prod = AllInOne.lakehouse("prod");
        prod.sql("CREATE TABLE t AS SELECT 2 AS id, TIMESTAMP '2026-03-01 23:30:00Z' AS at");
        dev.sql("""
            CREATE TABLE t AS SELECT 1 AS id, TIMESTAMP '2026-03-01 23:30:00Z' AS at; CREATE SCHEMA gold;
            ALTER LAKEHOUSE dev SET PROPERTIES ('mlv.spark.sql.session.timeZone' = 'Asia/Tokyo');
            CREATE MATERIALIZED LAKE VIEW gold.days AS SELECT id, to_date(at) AS day FROM dev.dbo.t""");

        assertThat(AllInOne.mlv("export", exported.toString(), "--lakehouse", "dev")
                        .status())
                .isZero();
        assertThat(mlv("plan", exported, "dev", "none=0").output().lines().skip(1))
                .singleElement()
                .asString()
                .startsWith("unchanged");
        assertThat(mlv("apply", exported, "prod", "none=0").output())
                .containsSubsequence("set_properties,default.prod", "create,default.prod.gold.days");
        assertThat(prod.sql("SELECT * FROM gold.days")).containsExactly("2,2026-03-02");
        assertThat(dev.history("gold.days")).hasSize(1);

        Files.writeString(
                exported.resolve("lakehouse.sql"),
                "ALTER LAKEHOUSE UNSET PROPERTIES ('mlv.spark.sql.session.timeZone')");
        assertThat(mlv("apply", exported, "prod", "none=0").output()).contains("rebuild,default.prod.gold.days");
        assertThat(prod.sql("SELECT * FROM gold.days")).containsExactly("2,2026-03-01");

        Files.writeString(pinned.resolve("days.sql"), dev.view("gold.days").definition());
        Checkout.Exit refused = mlv("apply", pinned, "prod", "none=0");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.output()).contains("None of the folder's views would lie in default.prod");

        for (String command : List.of("status", "lineage", "runs")) {
            assertThat(AllInOne.mlv(command, "--lakehouse", "dev", "--format", "json")
                            .output())
                    .as(command)
                    .contains("default.dev.gold.days")
                    .doesNotContain("default.prod");
        }
    }

    private static Checkout.Exit mlv(String command, Path folder, String lakehouse, String variable, String... flags)
            throws Exception {
        return AllInOne.mlv(Stream.concat(
                        Stream.of(
                                command,
                                folder.toString(),
                                "--lakehouse",
                                lakehouse,
                                "--var",
                                variable,
                                "--format",
                                "csv"),
                        Arrays.stream(flags))
                .toArray(String[]::new));
    }
}
