package io.lakeviews.catalog.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Renamed;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.store.Arrangements;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewProperties;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Keeps the schedules and fires them. A time that was missed while the catalog was down fires once. Thread-safe: they
 * change under the catalog's lock, as the views that they name do.
 */
@Singleton
public class Schedules {
    private final Catalog catalog;
    private final Arrangements arrangements;
    private final Workers workers;
    private final Map<String, Schedule> schedules = new ConcurrentSkipListMap<>();

    Schedules(Catalog catalog, CatalogStore store, Arrangements arrangements, Workers workers) {
        this.catalog = catalog;
        this.arrangements = arrangements;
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
        catalog.checkToStore(
                schedule.request(),
                Optional.ofNullable(given.id())
                        .map(this::find)
                        .map(Schedule::request)
                        .orElse(null));
        Map<String, String> properties = requireNonNullElse(schedule.properties(), Map.of());
        if (!properties.keySet().stream().allMatch(key -> key.startsWith(ViewProperties.SPARK_PREFIX))) {
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    "A schedule's properties are Spark settings, and start with " + ViewProperties.SPARK_PREFIX);
        }
        if (!properties.isEmpty()) {
            workers.checkProperties(properties);
        }
        change(() -> keep(schedule));
        return schedule;
    }

    /** Takes in a schedule from the lake. It fires from its next time on. */
    public void recover(Schedule schedule) {
        change(() -> keep(schedule.armed(Instant.now())));
    }

    public void delete(String id) {
        change(() -> {
            schedules.remove(requireNonNull(find(id).id()));
            arrangements.delete(CatalogStore.Kind.SCHEDULE, id);
        });
    }

    void follow(@Observes Renamed rename) {
        all().stream()
                .map(schedule -> schedule.after(rename))
                .filter(schedule -> !schedules.containsValue(schedule))
                .forEach(this::keep);
    }

    public Catalog.Started run(Schedule schedule) {
        return catalog.start(schedule.request(), schedule.id(), requireNonNullElse(schedule.properties(), Map.of()));
    }

    public void fireDue(Instant now) {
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
                        change(() -> Optional.ofNullable(schedules.get(requireNonNull(schedule.id())))
                                .ifPresent(latest -> keep(latest.armed(now))));
                    });
        }
    }

    private void change(Runnable change) {
        catalog.change(known -> change.run());
        arrangements.flush();
    }

    private void keep(Schedule schedule) {
        schedules.put(requireNonNull(schedule.id()), schedule);
        arrangements.put(CatalogStore.Kind.SCHEDULE, schedule);
    }
}
