package io.lakeviews.catalog.scheduling;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewProperties;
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

    boolean followsChanges(ViewSpec view) {
        String trigger = view.properties().get(ViewProperties.TRIGGER);
        return !isPaused(view) && (trigger == null ? !scheduled.test(view.name()) : trigger.equals("on_change"));
    }

    /** Whether the user asked for it to be read as it stands. */
    boolean isBoundary(Node node) {
        return !node.isFolder
                && (!followsChanges(node.spec) || node.spec.targetLag().isPresent());
    }

    /** The last moment at which a refresh can start and still keep the target lag, with some to spare. */
    Instant due(Node node, Instant staleSince) {
        long lastMillis = node.memory.last() == null ? 0 : node.memory.last().durationMillis();
        return node.spec
                .targetLag()
                .map(lag -> staleSince.plus(lag.multipliedBy(4).dividedBy(5)).minusMillis(2 * lastMillis))
                .orElse(staleSince);
    }
}
