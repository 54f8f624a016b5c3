package io.lakeviews.support;

import io.lakeviews.contracts.names.TableName;
import io.smallrye.metrics.SharedMetricRegistries;
import java.util.function.Predicate;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;

/** The MicroProfile registry whose metrics appear at {@code /q/metrics}. */
public final class Metrics {
    private Metrics() {}

    public static MetricRegistry registry() {
        return SharedMetricRegistries.getOrCreate(MetricRegistry.APPLICATION_SCOPE);
    }

    public static Tag view(TableName name) {
        return new Tag("view", name.toString());
    }

    /** Ends those series of a view whose names pass the test. */
    public static void forget(TableName view, Predicate<String> names) {
        registry()
                .removeMatching((id, metric) -> names.test(id.getName())
                        && view.toString().equals(id.getTags().get("view")));
    }
}
