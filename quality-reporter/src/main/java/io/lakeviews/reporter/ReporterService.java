package io.lakeviews.reporter;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.support.Database;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Records each command's result once. */
@ApplicationScoped
class ReporterService {
    private static final Duration HISTORY = Duration.ofDays(30);

    private final Events events;
    private final Database database;
    private final RefreshMetrics metrics = new RefreshMetrics();
    private final Ticker pruner = new Ticker("quality-history");

    ReporterService(Events events, ServerConfig config) {
        this.events = events;
        this.database = new Database(config, "quality");
        pruner.every(
                Duration.ofHours(1),
                () -> database.update(List.of(Database.Update.of(
                        "DELETE FROM quality.results WHERE started_at < ?",
                        Instant.now().minus(HISTORY).toEpochMilli()))));
    }

    @Incoming("reporter-results")
    @Blocking
    void onResult(ConsumerRecord<String, String> message) {
        events.consume(message, RefreshResult.class, this::record);
    }

    QualityReport report(Duration period, Optional<TableName> view) {
        return QualityReport.of(database.read(
                Outcome.class,
                "SELECT body FROM quality.results WHERE started_at >= ? AND ? IN ('', view_name) ORDER BY started_at",
                Instant.now().minus(period).toEpochMilli(),
                view.map(TableName::toString).orElse("")));
    }

    @PreDestroy
    void stop() {
        pruner.close();
        database.close();
    }

    private void record(RefreshResult result) {
        switch (result.action()) {
            case REFRESH, REBUILD, LAND -> {
                Outcome outcome = Outcome.of(result);
                if (database.update(List.of(Database.Update.of(
                                "INSERT INTO quality.results SELECT ?, ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM quality.results WHERE command_id = ?)",
                                result.commandId(),
                                result.name().toString(),
                                result.startedAt().toEpochMilli(),
                                Json.write(outcome),
                                result.commandId())))
                        > 0) {
                    metrics.record(outcome);
                }
            }
            case DROP, PURGE, RENAME, CANCEL -> {
                if (result.failure() == null) {
                    metrics.forget(result.name());
                }
            }
        }
    }
}
