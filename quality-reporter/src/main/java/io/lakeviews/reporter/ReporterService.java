package io.lakeviews.reporter;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.MetricsSync;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.Database;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Connects the reporter to its topics and timers. */
@ApplicationScoped
class ReporterService {
    private static final Duration HISTORY = Duration.ofDays(30);
    private static final Duration DELIVERY = Duration.ofSeconds(1);

    private final Events events;
    private final Database database;
    private final Alerts alerts;
    private final MetricsQueue table;
    private final QualityHistory history;
    private final Ticker storing = new Ticker("quality-history");
    private final Ticker publishing = new Ticker("alerts");
    private final Ticker calling = new Ticker("alerts-webhook");

    ReporterService(Events events, ServerConfig server, ReporterConfig config) {
        Lake lake = server.openLake();
        this.events = events;
        this.database = new Database(server, "quality");
        this.alerts = new Alerts(database, config.webhook());
        this.table = new MetricsQueue(database, lake);
        this.history = new QualityHistory(database, lake, alerts, table);
        storing.every(Duration.ofHours(1), () -> history.prune(Instant.now().minus(HISTORY)));
        storing.every(config.metricsTableInterval(), table::write);
        publishing.every(
                DELIVERY,
                () -> alerts.publish(
                        alert -> events.publish(Topics.ALERTS, alert.view().toString(), alert)
                                .join()));
        calling.every(DELIVERY.multipliedBy(2), alerts::callWebhook);
    }

    /** Wakes this bean at start, so that it delivers what a stop left waiting. */
    static void start(@Observes StartupEvent event, ServerConfig server, ReporterService reporter) {
        if (server.services().contains(Service.REPORTER)) {
            reporter.openAlerts();
        }
    }

    @Incoming("reporter-results")
    @Blocking
    void onResult(ConsumerRecord<String, String> message) {
        if (MetricsSync.KEY.equals(message.key())) {
            events.consume(message, MetricsSync.class, this::onSync);
        } else {
            events.consume(message, RefreshResult.class, history::onResult);
        }
    }

    @Incoming("reporter-lags")
    @Blocking
    void onLag(ConsumerRecord<String, String> message) {
        events.consume(message, LagReport.class, history::onLag);
    }

    QualityReport report(Duration period, Optional<TableName> view) {
        return history.report(Instant.now().minus(period), view);
    }

    List<Alert> openAlerts() {
        return alerts.open();
    }

    @PreDestroy
    void stop() {
        Stream.of(storing, publishing, calling).forEach(Ticker::close);
        database.close();
    }

    private void onSync(MetricsSync sync) {
        if (sync.stage() == MetricsSync.Stage.ASKED) {
            answer(sync.at(MetricsSync.Stage.BEGUN));
            storing.soon(() -> {
                MetricsSync.Stage end = MetricsSync.Stage.FAILED;
                try {
                    table.write();
                    end = MetricsSync.Stage.WRITTEN;
                } finally {
                    answer(sync.at(end));
                }
            });
        }
    }

    private void answer(MetricsSync sync) {
        events.hint(Topics.REFRESH_RESULTS, MetricsSync.KEY, sync);
    }
}
