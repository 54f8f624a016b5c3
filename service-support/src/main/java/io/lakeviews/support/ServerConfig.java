package io.lakeviews.support;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** What every service needs to know. */
@ConfigMapping(prefix = "mlv.server")
public interface ServerConfig {
    /** The lake's root folder. */
    Path lake();

    /** The admin token. Services also use it to call each other. */
    String token();

    /** A token that may only use GET routes, as for Prometheus. */
    Optional<String> readToken();

    /** The services that this process runs. */
    Set<Service> services();

    /** The JDBC URL of H2 or PostgreSQL. */
    String databaseUrl();

    Optional<String> databaseUser();

    Optional<String> databasePassword();
}
