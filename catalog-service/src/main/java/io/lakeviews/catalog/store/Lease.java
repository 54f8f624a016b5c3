package io.lakeviews.catalog.store;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.support.Database;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the catalogs on one database is active. The holder keeps changing one row. Another takes the row once
 * it has itself watched it stand still, so no clocks are compared, and an outage of the database deposes nobody.
 */
public final class Lease {
    public static final Duration BEAT = Duration.ofSeconds(1);

    /** The holder stops sending commands well before another may take over. */
    private static final Duration TRUSTED = BEAT.multipliedBy(5);

    private static final Duration ABANDONED = BEAT.multipliedBy(8);

    record Holder(String id, String address, long beat) {
        static final Holder NOBODY = new Holder("", "", 0);
    }

    private final Database database;
    private final String id = UUID.randomUUID().toString();
    private final String address;
    private volatile boolean held;
    private volatile long renewedAt;
    private volatile @Nullable Holder seen;
    /** Null after a failed read: while the database was down, the holder could not beat. */
    private @Nullable Holder watched;

    private long watchedSince;
    private long beats;

    Lease(Database database, URI address) {
        this.database = database;
        this.address = address.toString();
        this.held = database.isEmbedded();
    }

    public boolean isHeld() {
        return held;
    }

    /** Whether no other catalog can have taken over yet. */
    public boolean isTrusted() {
        return database.isEmbedded() || (held && System.nanoTime() - renewedAt < TRUSTED.toNanos());
    }

    /** The other catalog that was last seen to hold it. */
    public Optional<URI> other() {
        return Optional.ofNullable(seen)
                .map(Holder::address)
                .filter(other -> !held && !other.isEmpty() && !other.equals(address))
                .map(URI::create);
    }

    /** Renews the lease, or takes it if it is free. False if it was held and has been lost, which is final. */
    public synchronized boolean beat() {
        if (database.isEmbedded()) {
            return true;
        }
        long start = System.nanoTime();
        Holder before = watched;
        watched = null;
        Holder now =
                database.read(Holder.class, "SELECT body FROM catalog.lease").get(0);
        watchedSince = now.equals(before) ? watchedSince : System.nanoTime();
        watched = now;
        seen = now;
        if (now.id().equals(id)
                || (!held && (now.equals(Holder.NOBODY) || start - watchedSince > ABANDONED.toNanos()))) {
            boolean won = replace(now, new Holder(id, address, ++beats));
            renewedAt = won ? start : renewedAt;
            held |= won;
            return won || !held;
        }
        return !held;
    }

    /** Put before other writes, it undoes them unless the lease is still ours. */
    List<Database.Update> guard() {
        return database.isEmbedded()
                ? List.of()
                : List.of(Database.Update.of("UPDATE catalog.lease SET holder = holder WHERE holder = ?", id)
                        .required());
    }

    /** Lets another take over at once. */
    synchronized void release() {
        if (held && !database.isEmbedded()) {
            replace(new Holder(id, address, beats), Holder.NOBODY);
        }
    }

    private boolean replace(Holder old, Holder next) {
        return database.update(List.of(Database.Update.of(
                        "UPDATE catalog.lease SET holder = ?, body = ? WHERE body = ?",
                        next.id(),
                        Json.write(next),
                        Json.write(old))))
                > 0;
    }
}
