package io.lakeviews.engine.delta;

import io.lakeviews.engine.spark.Scala;
import java.util.List;
import org.apache.spark.sql.delta.DeltaConfigs$;

/**
 * Table properties that only Fabric's Delta knows. They tune how files are written and change no row, so they are
 * stored and have no effect. Any other unknown {@code delta.} key is still refused, as a typo.
 */
public final class FabricProperties {
    private static final List<String> SWITCHES =
            List.of("parquet.vorder.enabled", "parquet.vorder.default", "targetFileSize.adaptive.enabled");

    private FabricProperties() {}

    /** For all sessions of this process. Call it before the first statement. */
    public static void register() {
        SWITCHES.forEach(key -> register(key, "(?i)true|false", "must be true or false."));
        register("targetFileSize", "(?i)\\d+\\s*[kmgt]?b?", "must be a size, such as 256m.");
    }

    private static void register(String key, String values, String help) {
        DeltaConfigs$.MODULE$.<String>buildConfig(
                key, "", text -> text, text -> text.matches(values), help, true, Scala.seq(List.of()));
    }
}
