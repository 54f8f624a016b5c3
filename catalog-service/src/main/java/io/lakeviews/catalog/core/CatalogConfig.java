package io.lakeviews.catalog.core;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The catalog's limits and timers. */
@ConfigMapping(prefix = "mlv.catalog")
public interface CatalogConfig {

    /** The most rows in a statement's result, unless it is streamed. */
    @WithDefault("10000")
    int maxRows();

    /** How long runs are kept. */
    @WithDefault("30d")
    Duration history();

    /** A run that takes longer is cancelled. */
    @WithDefault("24h")
    Duration runTimeLimit();

    /** How long automatic refreshes wait for a source that has lost all its rows to get new ones. 0 for no wait. */
    @WithDefault("10m")
    Duration reloadGrace();

    /** How often the catalog looks at the lake itself, in case an event was lost. */
    @WithDefault("60s")
    Duration reconcileInterval();
}
