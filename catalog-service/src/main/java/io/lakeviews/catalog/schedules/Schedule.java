package io.lakeviews.catalog.schedules;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.lakeviews.catalog.core.Renamed;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.support.http.Errors;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named schedule of one lakehouse. A caller leaves out what the catalog fills in: id, creation and next times.
 *
 * @param views with their upstream views; none means all of the lakehouse. One that was dropped stays listed, and
 *     is covered again if it comes back
 * @param properties {@code mlv.spark.} settings for its runs
 * @param definition the id of a Fabric execution definition, which then gives the views and the mode
 */
public record Schedule(
        @Nullable String id,
        @Nullable String name,
        @Nullable String workspace,
        @Nullable String lakehouse,
        @Nullable Boolean enabled,
        @Nullable Timing configuration,
        @Nullable List<String> views,
        @Nullable String mode,
        @Nullable Map<String, String> properties,
        @Nullable String definition,
        @Nullable Instant createdAt,
        @Nullable List<Instant> nextTimes) {
    private static final int SHOWN_TIMES = 3;

    public NameContext context() {
        return NameContext.of(workspace, lakehouse, null);
    }

    boolean runs() {
        return !Objects.equals(enabled, false);
    }

    RefreshRequest request() {
        return new RefreshRequest(null, context().workspace(), context().lakehouse(), null, views, null, mode, null);
    }

    /** The given fields of {@code edit} over these. */
    public Schedule edited(Schedule edit) {
        return new Schedule(
                id,
                either(edit.name, name),
                workspace,
                lakehouse,
                either(edit.enabled, enabled),
                either(edit.configuration, configuration),
                either(edit.views, views),
                either(edit.mode, mode),
                either(edit.properties, properties),
                either(edit.definition, definition),
                createdAt,
                nextTimes);
    }

    Schedule after(Renamed rename) {
        return new Schedule(
                id,
                name,
                workspace,
                lakehouse,
                enabled,
                configuration,
                views == null
                        ? null
                        : views.stream()
                                .map(view -> rename.applyTo(view, context()))
                                .toList(),
                mode,
                properties,
                definition,
                createdAt,
                nextTimes);
    }

    /** Complete, and set to fire at its first time after {@code now}. */
    Schedule armed(Instant now) {
        Timing timing = Errors.required(configuration, "a configuration");
        Instant created = requireNonNullElse(createdAt, now.truncatedTo(ChronoUnit.SECONDS));
        List<Instant> times = Stream.iterate(
                        timing.next(now, created),
                        Optional::isPresent,
                        time -> time.flatMap(last -> timing.next(last, created)))
                .limit(SHOWN_TIMES)
                .flatMap(Optional::stream)
                .toList();
        String known = requireNonNullElseGet(id, () -> UUID.randomUUID().toString());
        return new Schedule(
                known,
                requireNonNullElse(name, known),
                context().workspace(),
                context().lakehouse(),
                runs(),
                timing,
                views,
                mode,
                properties,
                definition,
                created,
                runs() ? times : List.of());
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first == null ? second : first;
    }
}
