package io.lakeviews.reporter;

import com.google.common.collect.Lists;
import io.lakeviews.contracts.alerts.LagReport;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.Database;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Records each command's result once, by its view's id, in one transaction with all that follows from it. Thread-safe. */
final class QualityHistory {
    private static final Logger LOG = Logger.getLogger(QualityHistory.class);

    private final Database database;
    private final Lake lake;
    private final Alerts alerts;
    private final MetricsQueue table;
    private final MetricsFeedback feedback;
    private final RefreshMetrics metrics = new RefreshMetrics();
    private final Instant started = Instant.now();

    QualityHistory(Database database, Lake lake, Alerts alerts, MetricsQueue table) {
        this.database = database;
        this.lake = lake;
        this.alerts = alerts;
        this.table = table;
        this.feedback = new MetricsFeedback(lake);
        // Gauges do not wait for each view's next refresh.
        views("dropped_at IS NULL").forEach(metrics::showStanding);
    }

    synchronized void onResult(RefreshResult result) {
        if (!result.action().refreshes()) {
            if (result.failure() == null
                    && (result.outcome() == null || result.outcome().reason() != Reason.SUPERSEDED)) {
                onRenameOrDrop(result);
            }
        } else if (!(result.failure() != null && result.failure().is(ViewError.SOURCE_EMPTIED)) && !isCounted(result)) {
            missedBefore(result).forEach(this::count);
            count(result);
        }
    }

    synchronized void onLag(LagReport lag) {
        KnownView view = (lag.viewId() == null
                        ? liveUnder(lag.view()).stream().findAny()
                        : Optional.of(known(lag.view(), lag.viewId())))
                .orElse(KnownView.unseen(lag.view(), ""));
        if (!view.dropped()) {
            database.update(alerts.judge(view, lag));
        }
    }

    QualityReport report(Instant since, Optional<TableName> view) {
        String name = view.map(TableName::toString).orElse("");
        return QualityReport.of(
                Outcome.completed(database.read(
                        Outcome.class,
                        "SELECT body FROM quality.results WHERE started_at >= ? AND (? IN ('', view_name) OR view_id IN (SELECT view_id FROM quality.views WHERE view_name = ?)) ORDER BY started_at",
                        since.toEpochMilli(),
                        name,
                        name)),
                views("TRUE"),
                view);
    }

    void prune(Instant before) {
        database.update(List.of(
                Database.Update.of("DELETE FROM quality.results WHERE started_at < ?", before.toEpochMilli()),
                Database.Update.of("DELETE FROM quality.views WHERE dropped_at < ?", before.toEpochMilli())));
    }

    private void onRenameOrDrop(RefreshResult result) {
        KnownView before = known(result.name(), result.viewId());
        if (result.action() != RefreshCommand.Action.RENAME) {
            drop(before);
        } else if (result.renamedTo() != null && !before.renames().contains(result.commandId())) {
            move(before, before.renamed(result.renamedTo(), result.commandId()));
        }
    }

    private void drop(KnownView view) {
        if (view.dropped()) {
            return;
        }
        List<Database.Update> updates = stored(view.asDropped());
        updates.addAll(alerts.clearAll(view));
        database.update(updates);
        metrics.forget(view);
    }

    private void move(KnownView before, KnownView after) {
        freeName(after);
        List<Database.Update> updates = stored(after);
        updates.addAll(alerts.rename(before, after.view()));
        database.update(updates);
        metrics.rename(before, after);
    }

    /** Another view that is known by this name is gone, and the result of its drop was lost. */
    private void freeName(KnownView holder) {
        liveUnder(holder.view()).stream()
                .filter(other -> !other.viewId().equals(holder.viewId()))
                .forEach(this::drop);
    }

    private void count(RefreshResult result) {
        KnownView before = known(result.name(), result.viewId());
        Outcome outcome = Outcome.of(result, before);
        KnownView after = before.after(outcome, feedback.otherInputs(result));
        if (!after.view().equals(before.view())) {
            move(before, before.renamed(after.view(), result.commandId()));
        } else if (outcome.reason().equals(Reason.FIRST_BUILD.name())) {
            freeName(after);
        }
        List<Database.Update> updates = stored(after);
        updates.add(Database.Update.of(
                "INSERT INTO quality.results VALUES (?, ?, ?, ?, ?)",
                id(result),
                result.name().toString(),
                result.startedAt().toEpochMilli(),
                Json.write(outcome),
                result.viewId()));
        if (result.action() != RefreshCommand.Action.LAND && !MetricsFeedback.caused(result, before, after)) {
            updates.add(table.add(outcome));
        }
        if (outcome.showsHealth() && !after.dropped()) {
            updates.addAll(alerts.judge(after, healthUpTo(outcome)));
        }
        database.update(updates);
        if (!after.dropped()) {
            metrics.record(after, outcome);
        }
    }

    /** Newest first. */
    private List<Outcome> healthUpTo(Outcome latest) {
        List<Outcome> history = new ArrayList<>(List.of(latest));
        database
                .read(
                        Outcome.class,
                        "SELECT body FROM quality.results WHERE view_id = ? ORDER BY view_id DESC, started_at DESC LIMIT ?",
                        latest.viewId(),
                        Insights.HISTORY)
                .stream()
                .filter(Outcome::showsHealth)
                .forEach(history::add);
        return history;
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

    private KnownView known(TableName name, String id) {
        return views("view_id = ?", id).stream().findAny().orElse(KnownView.unseen(name, id));
    }

    private List<KnownView> liveUnder(TableName name) {
        return views("view_name = ? AND dropped_at IS NULL", name.toString());
    }

    private List<KnownView> views(String condition, Object... parameters) {
        return database.read(KnownView.class, "SELECT body FROM quality.views WHERE " + condition, parameters);
    }

    private static List<Database.Update> stored(KnownView view) {
        return Lists.newArrayList(
                Database.Update.of("DELETE FROM quality.views WHERE view_id = ?", view.viewId()),
                Database.Update.of(
                        "INSERT INTO quality.views VALUES (?, ?, ?, CAST(? AS BIGINT))",
                        view.viewId(),
                        view.view().toString(),
                        Json.write(view),
                        view.dropped() ? Instant.now().toEpochMilli() : null));
    }
}
