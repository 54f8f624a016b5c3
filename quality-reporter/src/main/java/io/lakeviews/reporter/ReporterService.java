package io.lakeviews.reporter;

import static java.util.stream.Collectors.groupingBy;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.MetricsSync;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.Database;
import io.lakeviews.support.Ordinals;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.Service;
import io.lakeviews.support.Ticker;
import io.lakeviews.support.kafka.Events;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Records each command's result once, in one transaction with all that follows from it. */
@ApplicationScoped
class ReporterService {
    private static final Logger LOG = Logger.getLogger(ReporterService.class);
    private static final Duration HISTORY = Duration.ofDays(30);
    private static final Duration DELIVERY = Duration.ofSeconds(1);

    private final Events events;
    private final Database database;
    private final Alerts alerts;
    private final RefreshMetrics metrics = new RefreshMetrics();
    private final Ticker storing = new Ticker("quality-history");
    private final Ticker publishing = new Ticker("alerts");
    private final Ticker calling = new Ticker("alerts-webhook");
    private final Ordinals places;
    private final Supplier<MetricsTable> table;
    private final Lake lake;
    private final String writer = MetricsTable.WRITER + "-" + UUID.randomUUID();
    private final Instant started = Instant.now();

    ReporterService(Events events, ServerConfig server, ReporterConfig config) {
        this.events = events;
        this.lake = server.openLake();
        this.database = new Database(server, "quality");
        this.alerts = new Alerts(database, events, config.webhook());
        this.places = new Ordinals(database, "quality.table_rows");
        this.table = com.google.common.base.Suppliers.memoize(() -> new MetricsTable(lake));
        storing.every(
                Duration.ofHours(1),
                () -> database.update(List.of(Database.Update.of(
                        "DELETE FROM quality.results WHERE started_at < ?",
                        Instant.now().minus(HISTORY).toEpochMilli()))));
        storing.every(config.metricsTableInterval(), this::writeTable);
        publishing.every(DELIVERY, alerts::publish);
        calling.every(DELIVERY.multipliedBy(2), alerts::callWebhook);
        // Gauges do not wait for each view's next refresh.
        database.read(Outcome.class, "SELECT body FROM quality.standing").forEach(metrics::showStanding);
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
            return;
        }
        events.consume(message, RefreshResult.class, result -> {
            if (result.action().refreshes() && !isCounted(result)) {
                missedBefore(result).forEach(this::record);
            }
            record(result);
        });
    }

    @Incoming("reporter-lags")
    @Blocking
    void onLag(ConsumerRecord<String, String> message) {
        events.consume(message, LagReport.class, lag -> database.update(alerts.judge(lag)));
    }

    QualityReport report(Duration period, Optional<TableName> view) {
        return QualityReport.of(database.read(
                Outcome.class,
                "SELECT body FROM quality.results WHERE started_at >= ? AND ? IN ('', view_name) ORDER BY started_at",
                Instant.now().minus(period).toEpochMilli(),
                view.map(TableName::toString).orElse("")));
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
                    writeTable();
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

    private void writeTable() {
        List<MetricsTable.Pending> rows = database.read(
                MetricsTable.Pending.class, "SELECT body FROM quality.table_rows ORDER BY place LIMIT 100000");
        if (!rows.isEmpty()) {
            rows.stream().collect(groupingBy(MetricsTable.Pending::writer)).forEach(table.get()::append);
            database.update(List.of(Database.Update.of(
                    "DELETE FROM quality.table_rows WHERE place <= ?",
                    rows.get(rows.size() - 1).place())));
        }
    }

    /** A command that found nothing to do, or failed, may do work when it is delivered again. */
    private static String id(RefreshResult result) {
        return result.commandId() + "/"
                + (result.outcome() == null
                        ? "failed"
                        : result.outcome().policy() == RefreshPolicy.NONE ? "skipped" : "done");
    }

    private boolean isCounted(RefreshResult result) {
        return !database.read(Outcome.class, "SELECT body FROM quality.results WHERE command_id = ?", id(result))
                .isEmpty();
    }

    private List<RefreshResult> missedBefore(RefreshResult result) {
        // What is older than the history may have been counted and forgotten.
        Instant since =
                database.read(Outcome.class, "SELECT body FROM quality.results ORDER BY started_at LIMIT 1").stream()
                        .map(Outcome::startedAt)
                        .findAny()
                        .orElse(started);
        try {
            return MissedRefreshes.before(result, lake, since, this::isCounted);
        } catch (UncheckedIOException e) {
            LOG.warnf(
                    "The log of %s could not be read, so a lost result of it would go uncounted: %s",
                    result.name(), e.getMessage());
            return List.of();
        }
    }

    private void record(RefreshResult result) {
        String view = result.name().toString();
        Database.Update forget = Database.Update.of("DELETE FROM quality.standing WHERE view_name = ?", view);
        if (!result.action().refreshes()) {
            if (result.failure() == null
                    && (result.outcome() == null || result.outcome().reason() != Reason.SUPERSEDED)) {
                database.update(Stream.concat(Stream.of(forget), alerts.clearAll(result.name()).stream())
                        .toList());
                metrics.forget(result.name());
            }
            return;
        }
        Outcome outcome = Outcome.of(result);
        if (isCounted(result)) {
            return;
        }
        List<Database.Update> updates = new ArrayList<>(List.of(Database.Update.of(
                "INSERT INTO quality.results VALUES (?, ?, ?, ?)",
                id(result),
                view,
                result.startedAt().toEpochMilli(),
                Json.write(outcome))));
        if (result.action() != RefreshCommand.Action.LAND) {
            places.catchUp();
            long place = places.next();
            updates.add(Database.Update.of(
                    "INSERT INTO quality.table_rows VALUES (?, ?)",
                    place,
                    Json.write(new MetricsTable.Pending(writer, place, outcome))));
        }
        if (outcome.policy() != null && !outcome.counts().constraints().isEmpty()) {
            updates.addAll(List.of(
                    forget,
                    Database.Update.of("INSERT INTO quality.standing VALUES (?, ?)", view, Json.write(outcome))));
        }
        // A definition on trial, or a cancel, says nothing about the view's health.
        if (outcome.policy() != null
                || !(result.cause() == RefreshCommand.Cause.DEFINITION
                        || outcome.reason().equals(CommonError.CANCELLED.name()))) {
            List<Outcome> earlier = database.read(
                    Outcome.class,
                    "SELECT body FROM quality.results WHERE view_name = ? ORDER BY view_name DESC, started_at DESC LIMIT ?",
                    view,
                    Insights.HISTORY);
            updates.addAll(alerts.judge(Stream.concat(
                            Stream.of(outcome),
                            earlier.stream().filter(other -> other.viewId().equals(outcome.viewId())))
                    .toList()));
        }
        database.update(updates);
        metrics.record(outcome);
    }
}
