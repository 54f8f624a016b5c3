package io.lakeviews.reporter;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.lake.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the refreshes that {@code sys_dq_metrics} itself set off. They get no row in it, since each row would set off
 * the next.
 */
final class MetricsFeedback {
    /** By a table's full name. A shortcut gives the table another name, and following one costs requests. */
    private final LoadingCache<String, Boolean> isMetrics;

    MetricsFeedback(Lake lake) {
        this.isMetrics = CacheBuilder.newBuilder()
                .expireAfterWrite(Duration.ofMinutes(1))
                .build(CacheLoader.from(table -> leadsToMetrics(lake, TableName.parse(table))));
    }

    /** The versions of all that the refresh read beside any lakehouse's {@code sys_dq_metrics}. Null if it read none. */
    @Nullable
    String otherInputs(RefreshResult result) {
        Set<String> others = new TreeSet<>();
        boolean readsMetrics = false;
        for (SourcePin pin : result.pins() == null ? List.<SourcePin>of() : result.pins()) {
            Map<String, Long> itself = Map.of(pin.source().toString(), pin.version());
            Map<String, Long> bases = pin.baseVersions().isEmpty() ? itself : pin.baseVersions();
            boolean fedBack = bases.keySet().stream().anyMatch(isMetrics::getUnchecked);
            readsMetrics |= fedBack;
            (fedBack ? bases : itself).forEach((table, version) -> {
                if (!fedBack || !isMetrics.getUnchecked(table)) {
                    others.add(pin.source() + " " + table + " " + version);
                }
            });
        }
        return readsMetrics ? others.toString() : null;
    }

    static boolean caused(RefreshResult result, KnownView before, KnownView after) {
        return result.cause() == RefreshCommand.Cause.CHANGE
                && after.inputs() != null
                && after.inputs().equals(before.inputs());
    }

    private static boolean leadsToMetrics(Lake lake, TableName table) {
        try {
            Path place = lake.followed(table);
            return Lake.METRICS_TABLE.equalsIgnoreCase(
                    String.valueOf((Files.isSymbolicLink(place) ? place.toRealPath() : place).getFileName()));
        } catch (IOException | UncheckedIOException | LakeviewsException unreadable) {
            // The result is still counted, and the table is asked about again in a minute.
            return table.table().equals(Lake.METRICS_TABLE);
        }
    }
}
