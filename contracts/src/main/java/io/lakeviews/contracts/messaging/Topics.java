package io.lakeviews.contracts.messaging;

/** Kafka topic names. */
public final class Topics {
    public static final String REFRESH_REQUESTS = "mlv.refresh-requests";
    public static final String RUN_EVENTS = "mlv.run-events";
    public static final String DEAD_LETTERS = "mlv.dead-letters";
    public static final String ALERTS = "mlv.alerts";
    public static final String STORAGE_EVENTS = "mlv.storage-events";
    public static final String WATCHES = "mlv.watches";
    public static final String SOURCE_CHANGES = "mlv.source-changes";
    public static final String REFRESH_COMMANDS = "mlv.refresh-commands";
    public static final String REFRESH_RESULTS = "mlv.refresh-results";
    public static final String VIEW_LAGS = "mlv.view-lags";
    public static final String WORKER_HEARTBEATS = "mlv.worker-heartbeats";

    private Topics() {}
}
