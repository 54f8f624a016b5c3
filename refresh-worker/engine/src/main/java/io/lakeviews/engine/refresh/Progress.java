package io.lakeviews.engine.refresh;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.Commit;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.plan.Fingerprint;
import io.lakeviews.lake.Formats;
import io.lakeviews.lake.ViewCommit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a view's rows reflect. It is part of the commit that holds those rows.
 *
 * @param version of the commit that recorded it
 * @param stages the manifest of each hidden stage
 * @param quarantine the manifest of the dropped rows, if the view has a DROP rule
 * @param outcome of the command, for when it is repeated
 */
public record Progress(
        int format,
        long version,
        long sequence,
        String commandId,
        ViewDefinition definition,
        Map<String, String> properties,
        Fingerprint fingerprint,
        Instant clock,
        List<String> stages,
        @Nullable String quarantine,
        RefreshOutcome outcome) {
    static final int FORMAT = 1;
    private static final String DOMAIN = ViewCommit.DOMAIN;

    /** Empty for a table that is no view. */
    public static Optional<Progress> of(TableState table) {
        return Optional.ofNullable(table.domains().get(DOMAIN))
                .map(json -> Formats.read(json, FORMAT, Progress.class, table.root()));
    }

    Commit recordIn(Commit commit) {
        return commit.domain(DOMAIN, Json.write(this));
    }

    Progress withFiles(long newVersion, List<String> newStages, @Nullable String newQuarantine) {
        return new Progress(
                format,
                newVersion,
                sequence,
                commandId,
                definition,
                properties,
                fingerprint,
                clock,
                newStages,
                newQuarantine,
                outcome);
    }
}
