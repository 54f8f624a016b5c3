package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.views.ViewDefinition;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A lakehouse's properties and views, as files that deploy to any lakehouse. */
final class Export {
    private Export() {}

    static List<Deployment.File> of(SqlResource.Parts parts, NameContext lakehouse) {
        if (!Files.isDirectory(parts.lake().lakehouse(lakehouse))) {
            throw new LakeviewsException(
                    CommonError.SCHEMA_NOT_FOUND,
                    "There is no lakehouse " + lakehouse.lakehouseName() + ". Check --lakehouse and --workspace.");
        }
        return Stream.concat(
                        Stream.of(new Deployment.File(
                                "lakehouse.sql",
                                lakehouse,
                                Definitions.defaults(parts.defaults().inForce(lakehouse)))),
                        parts.catalog().read(Scheduler::views).stream()
                                .filter(view -> NameContext.of(view.name())
                                        .lakehouseName()
                                        .equals(lakehouse.lakehouseName()))
                                .sorted(Comparator.comparing(ViewSpec::name))
                                .map(view -> new Deployment.File(
                                        view.name().schema() + "/" + view.name().table() + ".sql",
                                        lakehouse,
                                        Definitions.anywhere(portable(parts, view)))))
                .toList();
    }

    static ViewDefinition portable(SqlResource.Parts parts, ViewSpec view) {
        return parts.workers()
                .call("", "portable", ViewRequest.of(view.definition(), view.properties()), ViewDefinition.class);
    }
}
