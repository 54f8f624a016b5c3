package io.lakeviews.worker;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs the commands of different views at once, and those of one view in the order in which they came. Thread-safe. */
final class CommandRunner {
    private final Supplier<Engine> engine;
    private final Executor threads;
    private final java.util.function.Consumer<RefreshResult> reporter;
    private final Map<String, Executor> queues = new HashMap<>();
    /** From command id to view id. */
    private final Map<String, String> held = new LinkedHashMap<>();

    private final Set<String> cancelled = new HashSet<>();

    CommandRunner(Supplier<Engine> engine, Executor threads, java.util.function.Consumer<RefreshResult> reporter) {
        this.engine = engine;
        this.threads = threads;
        this.reporter = reporter;
    }

    /** A command that is already here is not taken again. */
    synchronized void accept(RefreshCommand command) {
        String id = requireNonNull(command.commandId(), "A command needs a commandId");
        if (requireNonNull(command.action(), "A command needs an action") == RefreshCommand.Action.CANCEL) {
            if (held.containsKey(id) && cancelled.add(id)) {
                threads.execute(() -> engine.get().cancel(id));
            }
        } else if (held.putIfAbsent(id, requireNonNull(command.viewId(), "A command needs a viewId")) == null) {
            queues.computeIfAbsent(
                            command.viewId(),
                            view -> com.google.common.util.concurrent.MoreExecutors.newSequentialExecutor(threads))
                    .execute(() -> run(command));
        }
    }

    synchronized List<String> held() {
        return List.copyOf(held.keySet());
    }

    private void run(RefreshCommand command) {
        try {
            RefreshResult result = isCancelled(command)
                    ? RefreshResult.failed(command, Failure.of(CommonError.CANCELLED, "The refresh was cancelled."))
                    : engine.get().execute(command);
            reporter.accept(result.answering(command));
        } finally {
            release(command);
        }
    }

    private synchronized boolean isCancelled(RefreshCommand command) {
        return cancelled.contains(command.commandId());
    }

    private synchronized void release(RefreshCommand command) {
        held.remove(command.commandId());
        cancelled.remove(command.commandId());
        if (!held.containsValue(command.viewId())) {
            queues.remove(command.viewId());
        }
    }
}
