package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The commands in flight, and what is tried again when one comes to nothing. */
final class Deliveries {
    private static final Duration SILENCE = Duration.ofSeconds(5);
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
    private static final int MAX_RETRIES = 3;

    /** So many workers may go silent while they hold one command before it is taken for the cause. */
    private static final int MAX_LOST_WORKERS = 3;

    private static final long SEQUENCES_PER_SECOND = 1_000_000;

    private final Map<String, Target> inFlight = new LinkedHashMap<>();
    private long sequence;

    RefreshCommand send(Target target, List<TableVersion> stillRead, Instant now) {
        sequence = Math.max(sequence + 1, now.toEpochMilli() * (SEQUENCES_PER_SECOND / 1000));
        RefreshCommand command = target.newCommand(sequence, stillRead);
        target.command = command;
        target.sentAt = now;
        target.holders.clear();
        inFlight.put(command.commandId(), target);
        return command;
    }

    /** Empty for a result that nothing waits for, and for one whose target will get a new command. */
    Optional<Target> receive(RefreshResult result, Instant now) {
        Target target = inFlight.remove(result.commandId());
        if (target == null) {
            return Optional.empty();
        }
        target.command = null;
        if (result.outcome() != null && result.outcome().reason() == Reason.SUPERSEDED) {
            // Only one command of a view is in flight, so the higher number is that of a catalog whose clock was ahead.
            sequence += SEQUENCES_PER_SECOND << Math.min(30, 2 * target.overtaken++);
        } else if (result.failure() != null
                && result.failure().category() == ErrorCategory.EXTERNAL
                && !target.cancelled
                && target.failures < MAX_RETRIES) {
            target.notBefore = now.plus(FIRST_BACKOFF.multipliedBy(1L << target.failures++));
        } else {
            return Optional.of(target);
        }
        target.node.changedFiles = null;
        return Optional.empty();
    }

    void vouch(String worker, Collection<String> commandIds, Instant now) {
        commandIds.stream().map(inFlight::get).filter(Objects::nonNull).forEach(target -> {
            target.sentAt = now;
            target.holders.add(worker);
        });
    }

    /** Those that no worker has vouched for lately, or since the clock stepped back. Their wait starts again. */
    List<Target> silent(Instant now) {
        List<Target> silent = inFlight.values().stream()
                .filter(target -> Duration.between(target.sentAt, now).abs().compareTo(SILENCE) > 0)
                .toList();
        silent.forEach(target -> target.sentAt = now);
        return silent;
    }

    static boolean endsWorkers(Target target) {
        return target.refreshes() && target.holders.size() >= MAX_LOST_WORKERS;
    }
}
