package io.lakeviews.reporter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.support.Database;
import io.lakeviews.support.Ordinals;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The open incidents, and their delivery. An alert is stored with the result that caused it, then sent until it is taken. */
final class Alerts {
    private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(10);

    /** {@code standingBefore} is for a spike. */
    record Incident(Alert alert, long standingBefore) {}

    record Delivery(long place, Alert alert) {}

    private final Database database;

    private final Optional<URI> webhook;
    private final Supplier<HttpClient> http = com.google.common.base.Suppliers.memoize(
            () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
    private final Ordinals places;

    Alerts(Database database, Optional<URI> webhook) {
        this.database = database;

        this.places = new Ordinals(database, "quality.deliveries");
        this.webhook = webhook;
    }

    List<Alert> open() {
        return database.read(Incident.class, "SELECT body FROM quality.incidents ORDER BY view_name").stream()
                .map(Incident::alert)
                .toList();
    }

    /** What to store for a view's history, which is newest first. */
    List<Database.Update> judge(KnownView view, List<Outcome> history) {
        Outcome latest = history.get(0);
        List<Incident> open = incidents(view);
        Map<String, Long> spikes = open.stream()
                .filter(incident -> incident.alert().constraint() != null)
                .collect(Collectors.toMap(
                        incident -> requireNonNull(incident.alert().constraint()), Incident::standingBefore));
        Stream<Insights.Finding> removedRules = spikes.keySet().stream()
                .filter(rule -> latest.policy() != null && latest.rule(rule).isEmpty())
                .map(rule ->
                        new Insights.Finding(Alert.Kind.VIOLATION_SPIKE, rule, false, "The constraint was removed."));
        return Stream.concat(Insights.of(history, spikes).stream(), removedRules)
                .flatMap(finding -> apply(
                        view,
                        finding,
                        latest.rule(finding.constraint())
                                .map(rule -> rule.standing() - Outcome.newViolations(rule))
                                .orElse(0L),
                        open))
                .toList();
    }

    List<Database.Update> judge(KnownView view, LagReport lag) {
        return apply(
                        view,
                        new Insights.Finding(
                                Alert.Kind.TARGET_LAG_MISSED,
                                "",
                                lag.missed(),
                                "The view lags by " + lag.lagSeconds() + " s, and its target is " + lag.targetSeconds()
                                        + " s."),
                        0,
                        incidents(view))
                .toList();
    }

    List<Database.Update> rename(KnownView view, TableName name) {
        return incidents(view).stream()
                .map(incident -> Database.Update.of(
                        "UPDATE quality.incidents SET view_name = ?, body = ?, view_id = ? WHERE id = ?",
                        name.toString(),
                        Json.write(new Incident(incident.alert().renamed(name), incident.standingBefore())),
                        view.viewId(),
                        incident.alert().id()))
                .toList();
    }

    List<Database.Update> clearAll(KnownView view) {
        return incidents(view).stream()
                .flatMap(incident -> clear(incident, "The view was dropped."))
                .toList();
    }

    void publish(java.util.function.Consumer<Alert> topic) {
        deliver("kafka", topic);
    }

    void callWebhook() {
        webhook.ifPresent(address -> deliver("webhook", alert -> {
            int status = http.get()
                    .sendAsync(
                            HttpRequest.newBuilder(address)
                                    .timeout(WEBHOOK_TIMEOUT)
                                    .header("Content-Type", "application/json")
                                    .POST(HttpRequest.BodyPublishers.ofString(Json.write(alert)))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .handle((response, failure) -> response == null ? 0 : response.statusCode())
                    .join();
            if (status / 100 != 2) {
                // The address may hold a secret, so it stays out of the log.
                throw new IllegalStateException(
                        status == 0 ? "The webhook did not answer" : "The webhook answered " + status);
            }
        }));
    }

    private void deliver(String channel, java.util.function.Consumer<Alert> sender) {
        for (Delivery delivery : database.read(
                Delivery.class, "SELECT body FROM quality.deliveries WHERE channel = ? ORDER BY place", channel)) {
            sender.accept(delivery.alert());
            database.update(
                    List.of(Database.Update.of("DELETE FROM quality.deliveries WHERE place = ?", delivery.place())));
        }
    }

    private Stream<Database.Update> apply(
            KnownView view, Insights.Finding finding, long standingBefore, List<Incident> open) {
        Optional<Incident> known = open.stream()
                .filter(incident -> incident.alert().kind() == finding.kind()
                        && requireNonNullElse(incident.alert().constraint(), "").equals(finding.constraint()))
                .findAny();
        if (known.isPresent() == finding.holds()) {
            return Stream.empty();
        }
        if (known.isPresent()) {
            return clear(known.get(), finding.message());
        }
        Alert alert = new Alert(
                UUID.randomUUID().toString(),
                finding.kind(),
                Alert.State.Raised,
                view.view(),
                finding.constraint().isEmpty() ? null : finding.constraint(),
                finding.message(),
                Instant.now());
        return Stream.concat(
                Stream.of(Database.Update.of(
                        "INSERT INTO quality.incidents VALUES (?, ?, ?, ?)",
                        alert.id(),
                        view.view().toString(),
                        Json.write(new Incident(alert, standingBefore)),
                        view.viewId())),
                send(alert));
    }

    private Stream<Database.Update> clear(Incident incident, String why) {
        return Stream.concat(
                Stream.of(Database.Update.of(
                        "DELETE FROM quality.incidents WHERE id = ?",
                        incident.alert().id())),
                send(incident.alert().cleared(why, Instant.now())));
    }

    private Stream<Database.Update> send(Alert alert) {
        places.catchUp();
        return Stream.concat(Stream.of("kafka"), webhook.map(address -> "webhook").stream())
                .map(channel -> {
                    long place = places.next();
                    return Database.Update.of(
                            "INSERT INTO quality.deliveries VALUES (?, ?, ?)",
                            place,
                            channel,
                            Json.write(new Delivery(place, alert)));
                });
    }

    private List<Incident> incidents(KnownView view) {
        return database.read(
                Incident.class,
                "SELECT body FROM quality.incidents WHERE view_id = ? AND view_id <> '' OR view_id = '' AND view_name = ?",
                view.viewId(),
                view.view().toString());
    }
}
