package io.lakeviews.detector;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** How changes are noticed. */
@ConfigMapping(prefix = "mlv.detector")
public interface DetectorConfig {
    /** How often each place is looked at, in case the file system reports nothing. */
    @WithDefault("10s")
    Duration pollInterval();
}
