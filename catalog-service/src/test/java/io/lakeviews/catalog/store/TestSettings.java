package io.lakeviews.catalog.store;

import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A server with a database of its own, in memory. */
public record TestSettings(
        String lake,
        URI address,
        String token,
        Optional<String> readToken,
        Set<Service> services,
        String databaseUrl,
        Optional<String> databaseUser,
        Optional<String> databasePassword)
        implements ServerConfig {
    public static TestSettings on(String lake) {
        return new TestSettings(
                lake,
                URI.create(""),
                "",
                Optional.empty(),
                Set.of(),
                "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1",
                Optional.empty(),
                Optional.empty());
    }

    /** As the active catalog has it. */
    public CatalogStore openStore() {
        CatalogStore store = new CatalogStore(this);
        store.lease().beat();
        return store;
    }
}
