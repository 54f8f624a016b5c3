package io.lakeviews.reporter;

import io.lakeviews.contracts.alerts.Alert;
import io.lakeviews.contracts.names.TableName;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Constraint outcomes, by day, view and rule. */
@Path("/api/quality")
public class QualityResource {
    private final ReporterService reporter;

    QualityResource(ReporterService reporter) {
        this.reporter = reporter;
    }

    @GET
    @Path("alerts")
    public List<Alert> openAlerts() {
        return reporter.openAlerts();
    }

    @GET
    public QualityReport report(
            @QueryParam("days") @DefaultValue("7") int days, @QueryParam("view") @Nullable String view) {
        return reporter.report(Duration.ofDays(days), Optional.ofNullable(view).map(TableName::parse));
    }
}
