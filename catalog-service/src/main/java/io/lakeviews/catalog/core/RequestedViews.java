package io.lakeviews.catalog.core;

import static java.util.Objects.requireNonNullElse;

import com.google.common.graph.Traverser;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.lake.Lake;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Finds the views that a request means. Not thread-safe. */
final class RequestedViews {
    private final Scheduler scheduler;
    private final Lake lake;

    RequestedViews(Scheduler scheduler, Lake lake) {
        this.lake = lake;
        this.scheduler = scheduler;
    }

    /** The views that a request names, without their upstream views. Refuses a request that could not run. */
    List<ViewSpec> chosen(RefreshRequest request) {
        if (request.mode() != null && !request.mode().matches("(?i)optimal|full")) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST, "mode is optimal or full, not '" + request.mode() + "'.");
        }
        NameContext context = request.context();
        List<String> views = requireNonNullElse(request.views(), List.of());
        List<String> sources = requireNonNullElse(request.sources(), List.of());
        if (Stream.concat(views.stream(), sources.stream()).anyMatch(Objects::isNull)) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST, "views and sources are lists of names, with no null.");
        }
        if (views.isEmpty() && sources.isEmpty()) {
            List<ViewSpec> all = scheduler.views().stream()
                    .filter(view -> request.lakehouse() != null
                            ? NameContext.of(view.name()).lakehouseName().equals(context.lakehouseName())
                            : request.workspace() == null
                                    || view.name().workspace().equals(context.workspace()))
                    .toList();
            if (all.isEmpty() && request.lakehouse() != null && !lake.has(context)) {
                throw new LakeviewsException(
                        CommonError.SCHEMA_NOT_FOUND,
                        "There is no lakehouse " + context.lakehouseName()
                                + ". Check the name, or create a schema in it first.");
            }
            return all;
        }
        List<TableName> readers = sources.stream()
                .map(context::resolve)
                .flatMap(source -> {
                    if (scheduler.readers(source).isEmpty()) {
                        throw new LakeviewsException(
                                CommonError.TABLE_NOT_FOUND,
                                "No view reads " + source + ". mlv lineage lists the sources.");
                    }
                    return scheduler.readers(source).stream();
                })
                .map(ViewSpec::name)
                .toList();
        Iterable<TableName> downstream = Traverser.<TableName>forGraph(name ->
                        scheduler.readers(name).stream().map(ViewSpec::name).toList())
                .breadthFirst(readers);
        return Stream.concat(
                        views.stream().map(context::resolve), StreamSupport.stream(downstream.spliterator(), false))
                .distinct()
                .map(this::named)
                .toList();
    }

    /** A stored request without the views that have been dropped since. Empty if it names only such views. */
    Optional<RefreshRequest> surviving(RefreshRequest request) {
        List<String> named = requireNonNullElse(request.views(), List.of());
        List<String> left = named.stream()
                .filter(name -> name == null
                        || scheduler.view(request.context().resolve(name)).isPresent())
                .toList();
        return left.isEmpty() && !named.isEmpty() ? Optional.empty() : Optional.of(request.withViews(left));
    }

    /** Checks a request that is to be stored. What {@code stored} names already may have been dropped since. */
    void checkToStore(RefreshRequest request, @Nullable RefreshRequest stored) {
        chosen(
                stored == null
                        ? request.withViews(List.of())
                        : new RefreshRequest(null, null, null, null, null, null, request.mode(), null));
        List<String> added = new ArrayList<>(requireNonNullElse(request.views(), List.of()));
        Optional.ofNullable(stored).map(RefreshRequest::views).map(HashSet::new).ifPresent(added::removeAll);
        if (!added.isEmpty()) {
            chosen(request.withViews(added));
        }
    }

    ViewSpec named(TableName name) {
        return scheduler
                .view(name)
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.VIEW_NOT_FOUND,
                        "There is no materialized lake view " + name + ". SHOW MATERIALIZED LAKE VIEWS lists them."));
    }

    List<ViewSpec> withUpstream(List<ViewSpec> views) {
        List<ViewSpec> all = new ArrayList<>(views);
        Traverser.<TableName>forGraph(
                        name -> scheduler.view(name).map(ViewSpec::sources).orElse(List.of()))
                .breadthFirst(
                        views.stream().flatMap(view -> view.sources().stream()).toList())
                .forEach(name -> scheduler.view(name).ifPresent(all::add));
        return all;
    }
}
