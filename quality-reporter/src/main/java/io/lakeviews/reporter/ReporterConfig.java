package io.lakeviews.reporter;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Where the reporter's findings go. */
@ConfigMapping(prefix = "mlv.reporter")
public interface ReporterConfig {
    /** Each alert is sent here as JSON, until it answers with a 2xx status. */
    Optional<URI> webhook();

    /** How often refreshes are appended to each lakehouse's {@code dbo.sys_dq_metrics}. */
    @WithDefault("10s")
    Duration metricsTableInterval();
}
