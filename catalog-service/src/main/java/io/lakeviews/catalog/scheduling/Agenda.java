package io.lakeviews.catalog.scheduling;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.lakeviews.contracts.api.Run;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The open targets, and the views that the scheduler has yet to look at. */
final class Agenda {
    private final Scheduler.Effects effects;
    private final Multiset<String> openTargets = HashMultiset.create();
    /** Each with the run that its automatic refresh would join. */
    private final Map<Node, String> work = new LinkedHashMap<>();

    private final Set<String> automaticRuns = new HashSet<>();

    Agenda(Scheduler.Effects effects) {
        this.effects = effects;
    }

    boolean isOpen(String runId) {
        return openTargets.contains(runId);
    }

    int size() {
        return openTargets.size();
    }

    String newRun() {
        String run = UUID.randomUUID().toString();
        automaticRuns.add(run);
        return run;
    }

    /** An automatic refresh never joins a run that someone waits for. */
    String automaticRun(String offered) {
        return automaticRuns.contains(offered) ? offered : newRun();
    }

    /** An input of the node may have changed. */
    void touch(Node node, String run) {
        node.touched = true;
        work.put(node, run);
    }

    void revisit(Node node) {
        work.putIfAbsent(node, "");
    }

    /** Goes on until the visits add no more. */
    void visitAll(BiConsumer<Node, String> visit) {
        while (!work.isEmpty()) {
            Map.Entry<Node, String> first = work.entrySet().iterator().next();
            Node node = first.getKey();
            String run = first.getValue();
            work.remove(node);
            visit.accept(node, run);
        }
        automaticRuns.removeIf(run -> !isOpen(run));
    }

    void open(Target target) {
        target.node.queue.add(target);
        openTargets.add(target.demand.runId());
        revisit(target.node);
    }

    /** With no step, the run does not show the target. */
    void close(Target target, Run.@Nullable Step step) {
        target.done = true;
        target.node.queue.remove(target);
        target.upstream.clear();
        if (step != null && (target.node.exists || target.refreshes())) {
            effects.ended(target.demand.runId(), step);
        }
        openTargets.remove(target.demand.runId());
        target.waiting.forEach(this::revisit);
        revisit(target.node);
    }
}
