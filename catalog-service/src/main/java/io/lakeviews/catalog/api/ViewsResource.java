package io.lakeviews.catalog.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.catalog.scheduling.Freshness;
import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.catalog.statements.Definitions;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.DefinitionChange;
import io.lakeviews.contracts.api.Lineage;
import io.lakeviews.contracts.api.NameList;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.api.Run;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.changes.SourceHead;
import io.lakeviews.contracts.engine.ForgetRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.support.http.Errors;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Views, their lineage, and what can be done to them without SQL. */
@Path("/api")
public class ViewsResource {
    private final Catalog catalog;
    private final Workers workers;

    private final CatalogStore store;

    ViewsResource(Catalog catalog, Workers workers, CatalogStore store) {
        this.store = store;
        this.catalog = catalog;
        this.workers = workers;
    }

    @GET
    @Path("views")
    public List<ViewStatus> views() {
        return catalog.read(scheduler -> scheduler.views().stream()
                .sorted(Comparator.comparing(ViewSpec::name))
                .map(view -> status(scheduler, view))
                .toList());
    }

    @GET
    @Path("views/{name}")
    public ViewStatus view(
            @PathParam("name") String name,
            @QueryParam("workspace") @Nullable String workspace,
            @QueryParam("lakehouse") @Nullable String lakehouse) {
        return catalog.read(scheduler -> status(
                scheduler,
                catalog.view(NameContext.of(workspace, lakehouse, null).resolve(name))));
    }

    /** Who changed which definition, newest first. */
    @GET
    @Path("changes")
    public List<DefinitionChange> changes(
            @QueryParam("limit") @DefaultValue("50") int limit, @QueryParam("offset") @DefaultValue("0") int offset) {
        RunsResource.checkPage(limit, offset);
        return store.changes(limit, offset);
    }

    @GET
    @Path("lineage")
    public Lineage lineage() {
        Map<String, Lineage.Node> nodes = new TreeMap<>();
        List<Lineage.Edge> edges = new ArrayList<>();
        return catalog.read(scheduler -> {
            for (ViewSpec view : scheduler.views()) {
                String name = view.name().toString();
                Freshness freshness = scheduler.freshness(view.name());
                nodes.put(
                        name,
                        new Lineage.Node(
                                name,
                                "view",
                                freshness.state(),
                                freshness.memory().failure()));
                for (TableName source : view.sources()) {
                    nodes.computeIfAbsent(
                            source.toString(),
                            key -> new Lineage.Node(
                                    key,
                                    catalog.isShortcut(source)
                                            ? "shortcut"
                                            : scheduler.head(key).kind() == SourceHead.Kind.FILES ? "folder" : "table",
                                    null,
                                    null));
                    edges.add(new Lineage.Edge(source.toString(), name));
                }
                requireNonNullElse(view.definition().fileOptions(), Map.<String, String>of())
                        .forEach((option, path) -> {
                            if (option.equalsIgnoreCase("path")) {
                                String folder = path.contains("://")
                                        ? path
                                        : view.definition().context().lakehouseName() + "/" + path;
                                nodes.put(folder, new Lineage.Node(folder, "folder", null, null));
                                edges.add(new Lineage.Edge(folder, name));
                            }
                        });
            }
            return new Lineage(List.copyOf(nodes.values()), edges);
        });
    }

    /** With no names, verifies every view. */
    @POST
    @Path("verify")
    public List<Verification> verify(@Nullable NameList body) {
        NameList list = Errors.required(body, "a JSON body");
        return catalog
                .chosen(new RefreshRequest(
                        null, list.workspace(), list.lakehouse(), list.schema(), list.names(), null, null, null))
                .stream()
                .map(view -> workers.call(
                        view.id(), "verify", ViewRequest.of(view.definition(), view.properties()), Verification.class))
                .toList();
    }

    @POST
    @Path("pause")
    public List<String> pause(@Nullable NameList body) {
        return setPaused(body, true);
    }

    @POST
    @Path("resume")
    public List<String> resume(@Nullable NameList body) {
        return setPaused(body, false);
    }

    /** Removes the rows of a file that has left a view's folder. */
    @DELETE
    @Path("views/{name}/files")
    public Run forget(@PathParam("name") String name, @QueryParam("file") @Nullable String file) {
        ViewSpec view = catalog.view(TableName.parse(name));
        workers.call(
                view.id(),
                "forget",
                new ForgetRequest(view.definition(), Errors.required(file, "the parameter file")),
                SqlResult.class);
        return catalog.start(RefreshRequest.of(List.of(view.name()), "optimal"), null, Map.of())
                .ended()
                .join();
    }

    /** Gives all that is then paused. */
    private List<String> setPaused(@Nullable NameList body, boolean paused) {
        NameList list = Errors.required(body, "a JSON body");
        catalog.setPaused(
                Errors.required(list.names(), "the field names").stream()
                        .map(name -> pausable(list.context(), name))
                        .toList(),
                paused);
        return catalog.read(
                scheduler -> scheduler.triggers().paused().stream().sorted().toList());
    }

    /** A view or a source if there is one of that name, otherwise a lakehouse. */
    private String pausable(NameContext context, String written) {
        return catalog.read(scheduler -> {
            Set<String> known = new HashSet<>(scheduler.triggers().paused());
            scheduler.views().stream()
                    .flatMap(view -> Stream.concat(Stream.of(view.name()), view.sources().stream()))
                    .forEach(name -> known.addAll(
                            List.of(name.toString(), NameContext.of(name).lakehouseName())));
            List<String> parts = Identifiers.split(written);
            return Stream.concat(
                            Stream.of(context.resolve(parts).toString()),
                            parts.size() > 2
                                    ? Stream.empty()
                                    : Stream.of(NameContext.of(context.resolve(
                                                    Stream.concat(parts.stream(), Stream.of("any", "any"))
                                                            .toList()))
                                            .lakehouseName()))
                    .filter(known::contains)
                    .findFirst()
                    .orElseThrow(
                            () -> new LakeviewsException(
                                    CommonError.VIEW_NOT_FOUND,
                                    written
                                            + " is no view, source of a view or lakehouse with views. mlv lineage lists them."));
        });
    }

    private static ViewStatus status(Scheduler scheduler, ViewSpec view) {
        Freshness freshness = scheduler.freshness(view.name());
        return new ViewStatus(
                view.name(),
                view.id(),
                Definitions.statement(view.definition()),
                view.columns(),
                view.sources(),
                view.properties(),
                freshness.state(),
                scheduler.triggers().isPaused(view),
                freshness.lag().toMillis() / 1000.0,
                freshness.waitsFor(),
                freshness.cause(),
                freshness.memory().last(),
                freshness.memory().failure());
    }
}
