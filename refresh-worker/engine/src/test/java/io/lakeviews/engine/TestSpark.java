package io.lakeviews.engine;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One Spark and one temporary lake for all engine tests. Each test uses a lakehouse of its own. */
public final class TestSpark {
    private static final Path HOME =
            Disk.unchecked(() -> Files.createTempDirectory("lakeviews-test").toRealPath());
    private static final Lake LAKE = new Lake(HOME.resolve("the lake"));
    /** Queries are the oracle, so they read through delta-spark. */
    private static final Map<String, String> SETTINGS = Map.of(
            "mlv.sql.direct-rows",
            "0",
            "mlv.shortcuts.roots",
            outside().toString(),
            "mlv.files.quiet-period",
            "PT0.05S");

    private static final Sessions SESSIONS = Sessions.start(HOME.resolve("scratch"), SETTINGS);

    public static final SparkEngine ENGINE = new SparkEngine(LAKE, SESSIONS);
    /** Takes every change for a large one. */
    public static final SparkEngine DISTRIBUTED =
            new SparkEngine(LAKE, SESSIONS.with(Map.of("mlv.refresh.driver-rows", "0", "mlv.refresh.local-rows", "0")));
    /** Takes every file for a large one. */
    public static final SparkEngine CACHING = new SparkEngine(
            LAKE, SESSIONS.with(Map.of("mlv.refresh.cache-file-rows", "0", "mlv.sql.direct-rows", "0")));

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Disk.deleteQuietly(HOME)));
    }

    private TestSpark() {}

    public static Sessions sessions() {
        return SESSIONS;
    }

    public static Lake lake() {
        return LAKE;
    }

    /** A folder beside the lake that shortcuts may point into. */
    public static Path outside() {
        return HOME.resolve("outside");
    }

    /** A folder of public test files. The test is skipped where they are missing. */
    public static Path shared(String folder) {
        Path data = Path.of(System.getProperty("lakeviews.checkout"))
                .resolveSibling("shared/data")
                .resolve(folder);
        assumeTrue(Files.isDirectory(data), "The public test files are not beside the checkout");
        return data;
    }
}
