package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.scheduling.Durations;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.views.ViewProperties;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks our own properties. Delta's and Spark's are checked by the engine. */
public final class PropertyRules {
    private static final Map<String, List<String>> CHOICES = Map.of(
            ViewProperties.TRIGGER,
            List.of("on_change", "on_demand"),
            ViewProperties.REFRESH_POLICY,
            List.of("auto", "incremental", "full"));

    private PropertyRules() {}

    /** With our keys and choices in lower case. */
    public static Map<String, String> checked(Map<String, String> properties) {
        Map<String, String> checked = new TreeMap<>();
        properties.forEach((written, value) -> {
            String key = key(written);
            List<String> choices = CHOICES.get(key);
            if (choices != null && !choices.contains(value.toLowerCase(Locale.ROOT))) {
                throw invalid(
                        "'" + value + "' is not a value of " + key + ". Use " + String.join(" or ", choices) + ".");
            }
            if (key.equals(ViewProperties.TARGET_LAG) && Durations.parse(value).isEmpty()) {
                throw invalid("'" + value + "' is not a duration. Write it as '30 seconds' or '5 minutes'.");
            }
            if (key.startsWith(ViewProperties.PREFIX)
                    && choices == null
                    && !key.startsWith(ViewProperties.SPARK_PREFIX)
                    && !Set.of(ViewProperties.TARGET_LAG, ViewProperties.STAMP_COLUMNS)
                            .contains(key)) {
                throw invalid(
                        written
                                + " is not a property. Ours are mlv.trigger, mlv.target_lag, mlv.refresh_policy, mlv.stamp_columns and mlv.spark.<key>.");
            }
            checked.put(key, choices == null ? value : value.toLowerCase(Locale.ROOT));
        });
        return checked;
    }

    static Map<String, String> changed(Map<String, String> properties, ViewSqlParser.PropertyChangeContext change) {
        Map<String, String> result = new TreeMap<>(properties);
        if (change.properties() != null) {
            result.putAll(checked(Syntax.properties(change.properties())));
        }
        change.key().forEach(key -> result.remove(key(Syntax.key(key))));
        return result;
    }

    private static String key(String written) {
        String lower = written.toLowerCase(Locale.ROOT);
        return lower.startsWith(ViewProperties.PREFIX) && !lower.startsWith(ViewProperties.SPARK_PREFIX)
                ? lower
                : written;
    }

    private static LakeviewsException invalid(String message) {
        return new LakeviewsException(CommonError.INVALID_PROPERTY, message);
    }
}
