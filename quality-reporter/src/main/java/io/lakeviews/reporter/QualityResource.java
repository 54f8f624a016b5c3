package io.lakeviews.reporter;

import jakarta.ws.rs.DefaultValue;
import java.time.Duration;
import jakarta.ws.rs.GET;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import jakarta.ws.rs.QueryParam;
import io.lakeviews.contracts.names.TableName;
import jakarta.ws.rs.Path;

/** Constraint outcomes, by day, view and rule. */
@Path("/api/quality")
public class QualityResource {
    private final ReporterService reporter;

    QualityResource(ReporterService reporter) { this.reporter = reporter; }

    @GET
    public QualityReport report(@QueryParam("days") @DefaultValue("7") int days, @QueryParam("view") @Nullable String view) {
        return reporter.report(Duration.ofDays(days), Optional.ofNullable(view).map(TableName::parse));
    }
}
