package io.lakeviews.catalog.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewProperties;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps the schedules and fires them. A time that was missed while the catalog was down fires once. Thread-safe. */
@Singleton
public class Schedules {
    private final Catalog catalog;
    private final CatalogStore store;
    private final Workers workers;
    private final Map<String, Schedule> schedules = new ConcurrentSkipListMap<>();

    Schedules(Catalog catalog, CatalogStore store, Workers workers) {
        this.catalog = catalog;
        this.store = store;
        this.workers = workers;
        store.all(CatalogStore.Kind.SCHEDULE, Schedule.class)
                .forEach(schedule -> schedules.put(requireNonNull(schedule.id()), schedule));
    }

    public List<Schedule> all() {
        return List.copyOf(schedules.values());
    }

    public Schedule find(String id) {
        return Optional.ofNullable(schedules.get(id))
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.SCHEDULE_NOT_FOUND,
                        "There is no schedule " + id + ". GET /api/schedules lists them."));
    }

    /** Whether a schedule that is on names the view, or all of its lakehouse. */
    public boolean covers(TableName view) {
        return schedules.values().stream()
                .filter(Schedule::runs)
                .anyMatch(schedule ->
                        (schedule.views() == null || schedule.views().isEmpty())
                                ? schedule.context()
                                        .lakehouseName()
                                        .equals(NameContext.of(view).lakehouseName())
                                : schedule.views().stream()
                                        .map(schedule.context()::resolve)
                                        .anyMatch(view::equals));
    }

    public Schedule create(Schedule given) {
        return save(new Schedule(
                        null,
                        null,
                        given.workspace(),
                        given.lakehouse(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null)
                .edited(given));
    }

    public Schedule save(Schedule given) {
        Schedule schedule = given.armed(Instant.now());
        catalog.chosen(schedule.request());
        Map<String, String> properties = requireNonNullElse(schedule.properties(), Map.of());
        if (!properties.keySet().stream().allMatch(key -> key.startsWith(ViewProperties.SPARK_PREFIX))) {
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    "A schedule's properties are Spark settings, and start with " + ViewProperties.SPARK_PREFIX);
        }
        if (!properties.isEmpty()) {
            workers.checkProperties(properties);
        }
        synchronized (this) {
            keep(schedule);
            store.flush();
        }
        return schedule;
    }

    public synchronized void delete(String id) {
        schedules.remove(requireNonNull(find(id).id()));
        store.delete(CatalogStore.Kind.SCHEDULE, id);
        store.flush();
    }

    public Catalog.Started run(Schedule schedule) {
        return catalog.start(schedule.request(), schedule.id(), requireNonNullElse(schedule.properties(), Map.of()));
    }

    public synchronized void fireDue(Instant now) {
        for (Schedule schedule : all()) {
            requireNonNull(schedule.nextTimes()).stream()
                    .findFirst()
                    .filter(time -> !time.isAfter(now))
                    .ifPresent(time -> {
                        // The time is the request's id, so a crash between these two steps cannot fire it twice.
                        catalog.start(
                                schedule.request().withId(schedule.id() + "@" + time),
                                schedule.id(),
                                requireNonNullElse(schedule.properties(), Map.of()));
                        keep(schedule.armed(now));
                        store.flush();
                    });
        }
    }

    private void keep(Schedule schedule) {
        schedules.put(requireNonNull(schedule.id()), schedule);
        store.put(CatalogStore.Kind.SCHEDULE, schedule.id(), schedule);
    }
}
