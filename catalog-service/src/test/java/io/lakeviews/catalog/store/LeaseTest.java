package io.lakeviews.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakeviews.support.Database;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final URI FIRST = URI.create("http://first");

    private final Database database = new Database(TestSettings.on(""), "catalog");
    private final Lease first = new Lease(database, FIRST);
    private final Lease second = new Lease(database, URI.create("http://second"));

    @BeforeEach
    void firstHoldsIt() {
        first.beat();
        second.beat();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aStandbyTakesOverFromASilentHolderWhoThenWritesNothing() {
        assertThat(first.isTrusted()).isTrue();

        await().atMost(Duration.ofSeconds(30)).until(() -> second.beat() && second.isHeld());

        assertThat(first.isTrusted()).isFalse();
        assertThatThrownBy(() -> database.update(first.guard())).hasMessageContaining("taken over");
        assertThat(first.beat()).isFalse();
        assertThat(database.update(second.guard())).isOne();
    }

    @Test
    void aStandbyKnowsTheHolderWhileItAsksTheDatabase() {
        CompletableFuture<Void> beating = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 500; i++) {
                first.beat();
                second.beat();
            }
        });
        do {
            assertThat(second.other()).contains(FIRST);
        } while (!beating.isDone());
        beating.join();
    }

    @Test
    void aStandbyKnowsTheHolderWhileTheDatabaseIsDown() {
        database.close();

        assertThatThrownBy(second::beat).hasMessageContaining("The database failed");
        assertThat(second.other()).contains(FIRST);
    }
}
