package io.lakeviews.catalog.fabric;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.Renamed;
import io.lakeviews.catalog.schedules.Schedule;
import io.lakeviews.catalog.schedules.Schedules;
import io.lakeviews.catalog.store.Arrangements;
import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.RefreshRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;

/** Fabric's execution definitions: a named choice of views and a refresh mode. They are kept as the JSON that was sent. */
@Singleton
class ExecutionDefinitions {
    record Stored(String id, NameContext lakehouse, ObjectNode body) {
        List<String> views() {
            JsonNode scope = body.path("currentLakehouseExecutionContext");
            return scope.path("mode").asText().equalsIgnoreCase("Selected")
                    ? scope.path("selectedMlvs")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList()
                    : List.of();
        }

        String mode() {
            return body.path("settings").path("refreshMode").asText("Optimal");
        }

        RefreshRequest request() {
            return new RefreshRequest(
                    null, lakehouse.workspace(), lakehouse.lakehouse(), null, views(), null, mode(), null);
        }
    }

    private final Arrangements arrangements;
    private final Catalog catalog;
    private final Schedules schedules;

    ExecutionDefinitions(Arrangements arrangements, Catalog catalog, Schedules schedules) {
        this.arrangements = arrangements;
        this.catalog = catalog;
        this.schedules = schedules;
    }

    Stream<Stored> all(NameContext lakehouse) {
        return arrangements.all(CatalogStore.Kind.DEFINITION, Stored.class).stream()
                .filter(stored -> stored.lakehouse().equals(lakehouse));
    }

    Stored find(NameContext lakehouse, String id) {
        return all(lakehouse)
                .filter(stored -> stored.id().equals(id))
                .findAny()
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.SCHEDULE_NOT_FOUND, "This lakehouse has no execution definition " + id + "."));
    }

    synchronized ObjectNode save(NameContext lakehouse, String id, ObjectNode body) {
        Stored stored = new Stored(id, lakehouse, body.put("id", id));
        String scope =
                body.path("currentLakehouseExecutionContext").path("mode").asText();
        if (body.path("displayName").asText().isBlank()
                || (!scope.equalsIgnoreCase("All") && stored.views().isEmpty())) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    "A definition needs displayName, and currentLakehouseExecutionContext with mode All, or Selected and selectedMlvs.");
        }
        catalog.checkToStore(
                stored.request(),
                all(lakehouse)
                        .filter(old -> old.id().equals(id))
                        .map(Stored::request)
                        .findAny()
                        .orElse(null));
        arrangements.put(CatalogStore.Kind.DEFINITION, stored);
        arrangements.flush();
        schedulesOf(id).forEach(schedule -> schedules.save(schedule.edited(scope(stored))));
        return body;
    }

    synchronized void delete(NameContext lakehouse, String id) {
        schedulesOf(find(lakehouse, id).id()).forEach(schedule -> schedules.delete(requireNonNull(schedule.id())));
        arrangements.delete(CatalogStore.Kind.DEFINITION, id);
        arrangements.flush();
    }

    void follow(@Observes Renamed rename) {
        for (Stored stored : arrangements.all(CatalogStore.Kind.DEFINITION, Stored.class)) {
            List<String> views = stored.views().stream()
                    .map(view -> rename.applyTo(view, stored.lakehouse()))
                    .toList();
            if (!views.equals(stored.views())) {
                views.forEach(stored.body()
                        .withObjectProperty("currentLakehouseExecutionContext")
                        .putArray("selectedMlvs")::add);
                arrangements.put(CatalogStore.Kind.DEFINITION, stored);
            }
        }
    }

    /** The edit that makes a schedule run this definition. */
    static Schedule scope(Stored definition) {
        return new Schedule(
                null,
                null,
                null,
                null,
                null,
                null,
                definition.views(),
                definition.mode(),
                null,
                definition.id(),
                null,
                null);
    }

    /** Objects are merged field by field; all else is replaced. */
    static ObjectNode merged(ObjectNode old, JsonNode patch) {
        patch.properties()
                .forEach(field -> old.set(
                        field.getKey(),
                        field.getValue().isObject() && old.get(field.getKey()) instanceof ObjectNode inner
                                ? merged(inner, field.getValue())
                                : field.getValue()));
        return old;
    }

    private Stream<Schedule> schedulesOf(String id) {
        return schedules.all().stream().filter(schedule -> id.equals(schedule.definition()));
    }
}
