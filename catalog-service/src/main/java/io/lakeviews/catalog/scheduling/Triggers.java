package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewProperties;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which views refresh by themselves, and when. */
public final class Triggers {
    /** Names of views, sources and lakehouses. */
    private final Set<String> paused = new HashSet<>();

    private Predicate<TableName> scheduled = view -> false;

    public Set<String> paused() {
        return paused;
    }

    public void setScheduled(Predicate<TableName> covered) {
        scheduled = covered;
    }

    public boolean isPaused(ViewSpec view) {
        return !paused.isEmpty()
                && Stream.concat(Stream.of(view.name()), view.sources().stream())
                        .anyMatch(name -> paused.contains(name.toString())
                                || paused.contains(NameContext.of(name).lakehouseName()));
    }

    boolean followsChanges(Node node) {
        ViewSpec view = node.spec;
        if (node.isFolder) {
            // Only a load tells whether the folder's readers are fresh.
            return !isPaused(view) || node.memory.last() == null;
        }
        String trigger = view.properties().get(ViewProperties.TRIGGER);
        return !isPaused(view) && (trigger == null ? !scheduled.test(view.name()) : trigger.equals("on_change"));
    }

    /** Whether the user asked for it to be read as it stands. */
    boolean isBoundary(Node node) {
        return !node.isFolder && (!followsChanges(node) || node.spec.targetLag().isPresent());
    }

    /** When a change of that time is to be taken in. */
    static Instant due(Node node, Instant staleSince) {
        return node.spec
                .targetLag()
                .map(lag -> com.google.common.collect.Comparators.max(staleSince, due(node, staleSince, lag)))
                .orElse(staleSince);
    }

    /** The last moment at which a refresh can start and still keep the lag, with some to spare. */
    static Instant due(Node node, Instant staleSince, Duration lag) {
        long lastMillis = node.memory.last() == null ? 0 : node.memory.last().durationMillis();
        return staleSince.plus(lag.multipliedBy(4).dividedBy(5)).minusMillis(2 * lastMillis);
    }
}
