package io.lakeviews.contracts.refresh;

/**
 * The catalog's request that {@code sys_dq_metrics} be brought up to date, and the reporter's answers. They travel
 * among the results, under {@link #KEY}, so that the reporter meets a request after every result that came before it.
 */
public record MetricsSync(String id, Stage stage) {
    public static final String KEY = "sys_dq_metrics";

    public enum Stage {
        ASKED,
        /** The reporter is up, and is writing. */
        BEGUN,
        WRITTEN,
        FAILED
    }

    public MetricsSync at(Stage next) {
        return new MetricsSync(id, next);
    }
}
