package io.lakeviews.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Digests of all that gives stored rows their meaning. While they stand, a change can be applied incrementally.
 *
 * @param order of the columns in the stages; the first release did not record it
 */
public record Fingerprint(
        String definition,
        String settings,
        String columns,
        @Nullable String order) {
    /** Raise it when a release stores different rows in a stage of the same schema. */
    private static final int RULES_VERSION = 1;

    private static final Pattern ONLY_TUNES = Pattern.compile(
            "spark\\.(databricks\\.delta\\..*|sql\\.(shuffle|adaptive|files|codegen|join|autoBroadcastJoinThreshold|broadcastTimeout).*)");

    static Fingerprint of(
            ViewDefinition view, Map<String, String> properties, SparkSession session, Object columns, Object order) {
        SQLConf conf = session.sessionState().conf();
        return new Fingerprint(
                digest(List.of(
                        view.queryDigest(),
                        Plans.concat(view.constraints(), Checks.deltaRules(properties)),
                        view.checks(),
                        view.hints(),
                        view.partitionColumns(),
                        new TreeMap<>(Maps.filterKeys(
                                properties,
                                Set.of(ViewProperties.STAMP_COLUMNS, "delta.columnMapping.mode")::contains)),
                        "full".equals(properties.get(ViewProperties.REFRESH_POLICY)))),
                digest(List.of(
                        RULES_VERSION,
                        session.version(),
                        conf.ansiEnabled(),
                        conf.sessionLocalTimeZone(),
                        Maps.filterKeys(
                                Sessions.sparkSettings(properties),
                                key -> !ONLY_TUNES.matcher(key).matches()))),
                digest(columns),
                digest(order));
    }

    /** With {@code orderMayVary}, stages whose order was not recorded count as different. */
    public Optional<Explained> differenceFrom(Fingerprint old, boolean orderMayVary) {
        if (!definition.equals(old.definition)) {
            return Optional.of(new Explained(Reason.DEFINITION_CHANGED, "The view's definition changed."));
        }
        if (!settings.equals(old.settings)) {
            return Optional.of(new Explained(
                    Reason.SETTINGS_CHANGED, "A Spark setting that affects results changed, or Spark's version did."));
        }
        if (!columns.equals(old.columns)) {
            return Optional.of(
                    new Explained(
                            Reason.SOURCE_SCHEMA_CHANGED,
                            "A source column that the view reads was added, replaced or given another type; or an upgrade changed what the view stores."));
        }
        if (old.order == null ? orderMayVary : !old.order.equals(order)) {
            return Optional.of(
                    new Explained(
                            Reason.PLAN_CHANGED,
                            "Spark planned the query anew, and the stored groups or windows may not fit. If this recurs, write the view's correlated subquery as a join."));
        }
        return Optional.empty();
    }

    private static String digest(Object value) {
        return Hashing.sha256().hashString(Json.write(value), UTF_8).toString().substring(0, 32);
    }
}
