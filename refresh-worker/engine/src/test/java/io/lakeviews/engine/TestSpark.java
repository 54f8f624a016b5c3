package io.lakeviews.engine;

import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** One Spark and one temporary lake for all engine tests. Each test uses a lakehouse name of its own. */
public final class TestSpark {
    private static final Path HOME = temporaryHome();
    private static final Lake LAKE = new Lake(HOME.resolve("the lake"));
    private static Sessions sessions;

    private TestSpark() {}

    public static synchronized Sessions sessions() {
        if (sessions == null) {
            sessions = Sessions.start(
                    LAKE,
                    HOME.resolve("scratch"),
                    Map.of("mlv.shortcuts.roots", outside().toString(), "mlv.files.quiet-period", "PT0.05S"));
        }
        return sessions;
    }

    public static Lake lake() {
        return LAKE;
    }

    /** A folder beside the lake that shortcuts may point into. */
    public static Path outside() {
        return HOME.resolve("outside");
    }

    private static Path temporaryHome() {
        try {
            Path home = Files.createTempDirectory("lakeviews-test").toRealPath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(home.toFile())));
            return home;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
