package io.lakeviews.engine.spark;

import io.lakeviews.contracts.engine.EngineSetting;
import java.util.Map;

/**
 * What is small enough for the driver.
 *
 * @param driverRows the most input rows for a plan on the calling thread
 * @param localRows the most rows of a result that the driver holds
 */
public record Limits(long driverRows, int localRows) {
    /** The most bytes of such a result. */
    public static final long LOCAL_BYTES = 64 << 20;

    public static Limits from(Map<String, String> settings) {
        return new Limits(
                Long.parseLong(EngineSetting.DRIVER_ROWS.in(settings)),
                Integer.parseInt(EngineSetting.LOCAL_ROWS.in(settings)));
    }
}
