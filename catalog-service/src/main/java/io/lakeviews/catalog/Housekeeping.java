package io.lakeviews.catalog;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.TidyRequest;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.SourceVersion;
import io.lakeviews.support.Ticker;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Has a worker look after the views that do not refresh, and the copies of folders that nothing reads. */
@ApplicationScoped
class Housekeeping {
    private static final Duration LOOK = Duration.ofSeconds(10);
    private static final Duration INTERVAL = Duration.ofHours(1);

    private final Ticker ticker = new Ticker("catalog-housekeeping");
    private final CatalogService service;
    private final Workers workers;
    private Instant due = Instant.MIN;
    private Set<TableName> sources = Set.of();

    Housekeeping(CatalogService service, Workers workers) {
        this.service = service;
        this.workers = workers;
    }

    void start(@Observes StartupEvent event) {
        ticker.every(
                LOOK,
                LOOK,
                () -> service.active().filter(catalog -> workers.anyAlive()).ifPresent(this::look));
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.close();
    }

    private void look(Catalog catalog) {
        Set<TableName> before = sources;
        sources = catalog.read(scheduler -> scheduler.views().stream()
                .flatMap(view -> view.sources().stream())
                .collect(toSet()));
        if (Instant.now().isAfter(due) || !sources.containsAll(before)) {
            due = Instant.now().plus(INTERVAL);
            workers.call("tidy", "tidy", catalog.read(this::request), SqlResult.class);
        }
    }

    private TidyRequest request(Scheduler scheduler) {
        List<ViewSpec> views = scheduler.views();
        return new TidyRequest(
                views.stream()
                        .collect(toMap(ViewSpec::name, view -> view.definition().id())),
                sources,
                views.stream()
                        .flatMap(view -> Stream.ofNullable(
                                scheduler.freshness(view.name()).memory().last()))
                        .flatMap(step -> Stream.ofNullable(step.outcome()))
                        .flatMap(outcome -> outcome.sources().stream())
                        .map(SourceVersion::at)
                        .distinct()
                        .toList());
    }
}
