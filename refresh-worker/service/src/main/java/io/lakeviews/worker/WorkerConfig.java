package io.lakeviews.worker;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** A worker's own settings. */
@ConfigMapping(prefix = "mlv.worker")
public interface WorkerConfig {
    /** The engine's jar, whose manifest lists its libraries. The launcher sets it. */
    Path engine();

    /** Where Spark keeps shuffle and spill files. By default in the home. */
    Path scratch();

    /** The base URL at which the catalog reaches this worker. By default `mlv.server.address`. */
    URI address();

    /** The loopback port of Spark Connect. `--spark-connect` sets it. */
    Optional<Integer> sparkConnectPort();

    /** The catalog's URL, which a separate worker needs for Spark Connect. */
    Optional<URI> catalog();

    /** The most views refreshed at once. */
    @WithDefault("16")
    int concurrency();
}
