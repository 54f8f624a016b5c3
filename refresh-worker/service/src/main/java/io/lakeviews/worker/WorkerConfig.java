package io.lakeviews.worker;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;

/** A worker's own settings. */
@ConfigMapping(prefix = "mlv.worker")
public interface WorkerConfig {
    /** The folder with the engine's jar, and its libraries under {@code lib}. */
    Path engine();

    /** Where Spark keeps shuffle and spill files. */
    Path scratch();

    /** The base URL at which the catalog reaches this worker. */
    URI address();

    /** The most views refreshed at once. */
    @WithDefault("16")
    int concurrency();
}
