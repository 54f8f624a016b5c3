package io.lakeviews.deploy;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Map;

/** The embedded broker. It is read before Quarkus starts. */
@ConfigMapping(prefix = "mlv.broker")
public interface BrokerConfig {
    /** The embedded broker's port on loopback. 0 takes a free one at each start. */
    @WithDefault("0")
    int port();

    /** Kafka's own broker settings, over ours. */
    Map<String, String> settings();
}
