package io.lakeviews.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakeviews.support.Database;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private record Settings(
            String lake,
            URI address,
            String token,
            Optional<String> readToken,
            Set<Service> services,
            String databaseUrl,
            Optional<String> databaseUser,
            Optional<String> databasePassword)
            implements ServerConfig {}

    @Test
    void aStandbyTakesOverFromASilentHolderWhoThenWritesNothing() {
        try (Database database = new Database(
                new Settings(
                        "",
                        URI.create(""),
                        "",
                        Optional.empty(),
                        Set.of(),
                        "jdbc:h2:mem:lease;DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1",
                        Optional.empty(),
                        Optional.empty()),
                "catalog")) {
            Lease first = new Lease(database, URI.create("http://first"));
            Lease second = new Lease(database, URI.create("http://second"));
            first.beat();
            second.beat();
            assertThat(first.isTrusted()).isTrue();
            assertThat(second.other()).contains(URI.create("http://first"));

            await().atMost(Duration.ofSeconds(30)).until(() -> second.beat() && second.isHeld());

            assertThat(first.isTrusted()).isFalse();
            assertThatThrownBy(() -> database.update(first.guard())).hasMessageContaining("taken over");
            assertThat(first.beat()).isFalse();
            assertThat(database.update(second.guard())).isOne();
        }
    }
}
