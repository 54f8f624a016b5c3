package io.lakeviews.contracts.engine;

import java.nio.file.Path;
import java.util.Map;

/** Found by {@link java.util.ServiceLoader} in the engine's class loader. */
public interface EngineFactory {
    /**
     * Starts Spark, which takes several seconds.
     *
     * @param scratch a folder for shuffle and spill files
     * @param settings the operator's {@code spark.*}, {@code fs.*} and {@code mlv.*} settings
     */
    Engine start(String lake, Path scratch, Map<String, String> settings);
}
