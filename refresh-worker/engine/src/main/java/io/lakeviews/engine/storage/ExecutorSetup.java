package io.lakeviews.engine.storage;

import io.lakeviews.lake.remote.RemoteStore;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Gives a cluster's executors the storage settings, before their first task. */
public final class ExecutorSetup implements SparkPlugin {
    @Override
    public @Nullable DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void init(PluginContext context, Map<String, String> extra) {
                RemoteStore.configure(Arrays.stream(context.conf().getAllWithPrefix("spark.hadoop."))
                        .collect(Collectors.toMap(Tuple2::_1, Tuple2::_2)));
            }
        };
    }
}
