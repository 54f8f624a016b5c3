package io.lakeviews.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.support.Database;
import io.lakeviews.support.ServerConfig;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OutboxTest {
    @Test
    void eventsFollowThoseThatACatalogWithALaterClockLeft() {
        ServerConfig config = TestSettings.on("");
        Run begun = Json.read(
                "{\"runId\":\"r\",\"trigger\":\"Change\",\"status\":\"InProgress\",\"startedAt\":\"2026-01-01T00:00:00Z\",\"views\":[]}",
                Run.class);
        CatalogStore store = new CatalogStore(config);
        try (Database predecessor = new Database(config, "catalog")) {
            long ahead = 4_000_000_000_000_000L;
            predecessor.update(List.of(Database.Update.of(
                    "INSERT INTO catalog.outbox VALUES (?, ?)",
                    ahead,
                    Json.write(new CatalogStore.Outgoing(ahead, begun)))));
        }

        store.lease().beat();
        store.continueOutbox();
        store.put(begun.with(Run.Status.Completed, Instant.now(), null));
        store.flush();
        List<Run.Status> sent = new ArrayList<>();
        store.relay(run -> CompletableFuture.runAsync(() -> sent.add(run.status()), Runnable::run));
        store.close();

        assertThat(sent).containsExactly(Run.Status.InProgress, Run.Status.Completed);
    }
}
