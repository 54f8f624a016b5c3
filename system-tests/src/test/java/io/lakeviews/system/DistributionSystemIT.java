package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionSystemIT {
    @Test
    void theArchiveRunsTheDemoAnywhereAsAnOrdinaryUser(@TempDir Path temporary) throws Exception {
        Path archive = Disk.children(Checkout.ROOT.resolve("deploy/target")).stream()
                .filter(file -> file.toString().endsWith(".tar.gz"))
                .findAny()
                .orElseThrow();
        Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path folder = Files.createDirectory(temporary.resolve("my programs"));
        Checkout.succeeds("tar", "-xzf", archive, "-C", folder, "--strip-components", 1);
        Path mlv = folder.resolve("bin/mlv");
        List<Object> asUser =
                System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of();

        String demo = Checkout.succeeds(Stream.concat(
                        asUser.stream(),
                        Stream.of(
                                "env",
                                "-C",
                                temporary,
                                mlv,
                                "demo",
                                "--exit",
                                "--port",
                                0,
                                "--home",
                                temporary.resolve("a home")))
                .toArray());

        assertThat(demo.lines().filter(line -> line.contains("gold.sales_by_category")))
                .hasSize(4)
                .filteredOn(line -> line.contains("IncrementalRefresh"))
                .hasSize(3);
        assertThat(archive.getFileName().toString())
                .contains(Checkout.succeeds(mlv, "--version").strip().replace("Lakeviews ", ""));
        assertThat(Checkout.succeeds(mlv, "generate-completion")).contains("recover");
        assertThat(folder.resolve("licenses/engine.txt")).content().contains("org.apache.spark:spark-sql");
        assertThat(Disk.files(folder).stream()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> name.endsWith(".jar")))
                .doesNotHaveDuplicates();
    }
}
