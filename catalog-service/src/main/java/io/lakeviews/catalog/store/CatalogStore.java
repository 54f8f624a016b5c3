package io.lakeviews.catalog.store;

import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.api.DefinitionChange;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Scope;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.support.Database;
import io.lakeviews.support.Ordinals;
import io.lakeviews.support.ServerConfig;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog's database. Writes gather until {@link #flush}, which makes them one transaction. Thread-safe. */
@Singleton
public class CatalogStore {
    /** What is stored as a JSON document under an id. */
    public enum Kind {
        VIEW,
        MEMORY,
        DEFAULTS,
        PAUSE,
        INTENT,
        SCHEDULE,
        DEFINITION,
        OWED_COPY,
        FIRST_NAME
    }

    /** Any of the filters may be empty. */
    public record RunFilter(String status, String trigger, String view, int limit, int offset) {}

    /** A run event that waits for the broker. */
    record Outgoing(long place, Run run) {}

    /** In {@code view_names}, each name is followed by such a line. The first release wrote none. */
    private static final String ID_LINE = "\nid:";

    private final Database database;
    private final List<Database.Update> pending = new ArrayList<>();
    private final Object flushing = new Object();
    /** At first, what an earlier process left. */
    private final AtomicBoolean mayHaveEvents = new AtomicBoolean(true);

    private final Ordinals places;
    private final Lease lease;

    public CatalogStore(ServerConfig config) {
        this.database = new Database(config, "catalog");
        this.lease = new Lease(database, config.address());
        this.places = new Ordinals(database, "catalog.outbox");
    }

    /** Once this catalog is the active one: its run events then go behind those that its predecessor left. */
    public void continueOutbox() {
        places.catchUp();
    }

    public Lease lease() {
        return lease;
    }

    public <T> List<T> all(Kind kind, Class<T> type) {
        return database.read(type, "SELECT body FROM catalog.documents WHERE kind = ? ORDER BY id", kind.name());
    }

    public synchronized void put(Kind kind, String id, Object document) {
        delete(kind, id);
        pending.add(Database.Update.of(
                "INSERT INTO catalog.documents VALUES (?, ?, ?)", kind.name(), id, Json.write(document)));
    }

    public synchronized void delete(Kind kind, String id) {
        pending.add(Database.Update.of("DELETE FROM catalog.documents WHERE kind = ? AND id = ?", kind.name(), id));
    }

    /** Also queues the run's event. */
    public synchronized void put(Run run) {
        pending.add(Database.Update.of("DELETE FROM catalog.runs WHERE id = ?", run.runId()));
        pending.add(Database.Update.of(
                "INSERT INTO catalog.runs VALUES (?, ?, ?, ?, ?, ?, ?)",
                run.runId(),
                run.requestId(),
                run.status().name(),
                run.trigger().name(),
                run.startedAt().toEpochMilli(),
                run.views().stream()
                        .map(step -> step.view() + (step.viewId() == null ? "" : ID_LINE + step.viewId()))
                        .collect(joining("\n", "\n", "\n")),
                Json.write(run)));
        long place = places.next();
        // A transaction whose confirmation was lost is repeated.
        pending.add(Database.Update.of("DELETE FROM catalog.outbox WHERE place = ?", place));
        pending.add(Database.Update.of(
                "INSERT INTO catalog.outbox VALUES (?, ?)", place, Json.write(new Outgoing(place, run))));
    }

    public synchronized void put(DefinitionChange change) {
        pending.add(Database.Update.of("DELETE FROM catalog.changes WHERE id = ?", change.id()));
        pending.add(Database.Update.of(
                "INSERT INTO catalog.changes VALUES (?, ?, ?)",
                change.id(),
                ChronoUnit.MICROS.between(Instant.EPOCH, change.at()),
                Json.write(change)));
    }

    /** Newest first. */
    public List<DefinitionChange> changes(int limit, int offset) {
        flush();
        return database.read(
                DefinitionChange.class,
                "SELECT body FROM catalog.changes ORDER BY place DESC LIMIT ? OFFSET ?",
                limit,
                offset);
    }

    public synchronized boolean hasPending() {
        return !pending.isEmpty();
    }

    /** If it fails, the writes stay for the next call. */
    public void flush() {
        synchronized (flushing) {
            List<Database.Update> batch;
            synchronized (this) {
                batch = List.copyOf(pending);
            }
            if (!batch.isEmpty()) {
                database.update(
                        Stream.concat(lease.guard().stream(), batch.stream()).toList());
                mayHaveEvents.set(true);
                synchronized (this) {
                    pending.subList(0, batch.size()).clear();
                }
            }
        }
    }

    /** Those that refreshed a view in the scope, newest first. */
    public List<Run> runsIn(Scope scope, RunFilter filter) {
        return runs(
                filtered("POSITION(? IN view_names) > 0"),
                filter.status(),
                filter.trigger(),
                "\n" + scope.prefix(),
                filter.limit(),
                filter.offset());
    }

    public Optional<Run> run(String id) {
        return runs("id = ?", id).stream().findAny();
    }

    public Optional<Run> runOfRequest(String requestId) {
        return runs("request_id = ?", requestId).stream().findAny();
    }

    /** Newest first. */
    public List<Run> runs(RunFilter filter) {
        return runs(
                filtered("POSITION(? IN view_names) > 0"),
                filter.status(),
                filter.trigger(),
                filter.view().isEmpty() ? "\n" : "\n" + filter.view() + "\n",
                filter.limit(),
                filter.offset());
    }

    /** Those of one view, whatever its names were. Runs that record no ids count if they have {@code firstName}. */
    public List<Run> runsOf(String viewId, @Nullable TableName firstName, RunFilter filter) {
        String id = ID_LINE + viewId + "\n";
        return runs(
                filtered(
                        "POSITION(? IN view_names) > 0 OR POSITION(? IN view_names) > 0 AND POSITION(? IN view_names) = 0"),
                filter.status(),
                filter.trigger(),
                id,
                firstName == null ? id : "\n" + firstName + "\n",
                ID_LINE,
                filter.limit(),
                filter.offset());
    }

    public void pruneRuns(Instant before) {
        database.update(
                List.of(Database.Update.of("DELETE FROM catalog.runs WHERE started_at < ?", before.toEpochMilli())));
    }

    /** Publishes the waiting run events in order, and forgets them once the broker has them. */
    public void relay(Function<Run, CompletableFuture<Void>> publisher) {
        if (!mayHaveEvents.getAndSet(false)) {
            return;
        }
        boolean drained = false;
        try {
            drained = relayPage(publisher);
        } finally {
            mayHaveEvents.compareAndSet(false, !drained);
        }
    }

    /** True if there was nothing to publish. */
    private boolean relayPage(Function<Run, CompletableFuture<Void>> publisher) {
        List<Outgoing> waiting =
                database.read(Outgoing.class, "SELECT body FROM catalog.outbox ORDER BY place LIMIT 1000");
        if (!waiting.isEmpty()) {
            waiting.stream().map(event -> publisher.apply(event.run())).toList().forEach(CompletableFuture::join);
            // A successor may have given these places to other events.
            database.update(Stream.concat(
                            lease.guard().stream(),
                            Stream.of(Database.Update.of(
                                    "DELETE FROM catalog.outbox WHERE place <= ?",
                                    waiting.get(waiting.size() - 1).place())))
                    .toList());
        }
        return waiting.isEmpty();
    }

    @PreDestroy
    void close() {
        flush();
        lease.release();
        database.close();
    }

    private static String filtered(String byView) {
        return "? IN ('', status) AND ? IN ('', cause) AND (" + byView + ") ORDER BY started_at DESC LIMIT ? OFFSET ?";
    }

    private List<Run> runs(String condition, Object... parameters) {
        flush();
        return database.read(Run.class, "SELECT body FROM catalog.runs WHERE " + condition, parameters);
    }
}
