package io.lakeviews.contracts.views;

/** Keys of the properties that Lakeviews reads. */
public final class ViewProperties {
    public static final String PREFIX = "mlv.";
    public static final String TRIGGER = "mlv.trigger";
    public static final String TARGET_LAG = "mlv.target_lag";
    public static final String REFRESH_POLICY = "mlv.refresh_policy";
    public static final String STAMP_COLUMNS = "mlv.stamp_columns";

    /** {@code mlv.spark.sql.ansi.enabled} sets {@code spark.sql.ansi.enabled}. */
    public static final String SPARK_PREFIX = "mlv.spark.";

    private ViewProperties() {}
}
