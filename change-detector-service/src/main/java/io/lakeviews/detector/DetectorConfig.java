package io.lakeviews.detector;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** How changes are noticed. */
@ConfigMapping(prefix = "mlv.detector")
public interface DetectorConfig {
    /** How often each local place is looked at, in case the file system reports nothing. */
    @WithDefault("10s")
    Duration pollInterval();

    /** How often each place in object storage is looked at. With notifications it can be long. */
    @WithDefault("2s")
    Duration remotePollInterval();
}
