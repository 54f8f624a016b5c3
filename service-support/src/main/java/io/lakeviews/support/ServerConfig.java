package io.lakeviews.support;

import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.smallrye.config.ConfigMapping;
import java.net.URI;
import java.util.Optional;
import java.util.Set;

/** What every service needs to know. */
@ConfigMapping(prefix = "mlv.server")
public interface ServerConfig {
    /** The lake's root: a folder, {@code s3a://bucket/folder} or {@code abfss://container@host/folder}. By default in the home. */
    String lake();

    default Lake openLake() {
        return new Lake(Places.of(lake()));
    }

    /** The URL at which the other processes reach this one. By default from its host and port. */
    URI address();

    /** The admin token. Services also use it to call each other. By default the home's `token`. */
    String token();

    /** A token that may only use GET routes, as for Prometheus. By default the home's `read-token`. */
    Optional<String> readToken();

    /** The services that this process runs. `--service` sets it. */
    Set<Service> services();

    /** The JDBC URL of PostgreSQL. By default H2, in the home. */
    String databaseUrl();

    /** The database's user. */
    Optional<String> databaseUser();

    /** That user's password. */
    Optional<String> databasePassword();
}
