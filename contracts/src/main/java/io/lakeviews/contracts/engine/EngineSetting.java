package io.lakeviews.contracts.engine;

import java.util.Map;

/** The operator's settings that the engine reads. */
public enum EngineSetting {
    QUIET_PERIOD(
            "mlv.files.quiet-period",
            "PT0.5S",
            "How long a file must be still before it is loaded. In object storage a second is added."),
    SHORTCUT_ROOTS(
            "mlv.shortcuts.roots",
            "",
            "The folders and object storage addresses outside the lake that shortcuts may point into, with commas between."),
    SQL_TIME_LIMIT("mlv.sql.time-limit", "PT1H", "An ad-hoc statement that runs longer is stopped."),
    DIRECT_ROWS(
            "mlv.sql.direct-rows",
            "10000",
            "An ad-hoc query reads a table with fewer rows at once, without the Spark jobs that replay its log."),
    DRIVER_ROWS(
            "mlv.refresh.driver-rows",
            "400000",
            "A step with fewer input rows runs on the worker's own thread, and not as a Spark job."),
    LOCAL_ROWS("mlv.refresh.local-rows", "200000", "A step's result with fewer rows is held in the worker's memory."),
    CACHE_SHARE(
            "mlv.refresh.cache-percent",
            "10",
            "The share of a worker's heap for the columns in which refreshes look rows up. 0 keeps none."),
    CACHE_FILE_ROWS("mlv.refresh.cache-file-rows", "50000", "No column of a file with fewer rows is kept in memory."),
    PYTHON("mlv.python.enabled", "false", "Whether views may run Python UDFs. `--spark-connect` turns it on.");

    private final String key;
    private final String fallback;
    private final String meaning;

    EngineSetting(String key, String fallback, String meaning) {
        this.key = key;
        this.fallback = fallback;
        this.meaning = meaning;
    }

    public String key() {
        return key;
    }

    public String meaning() {
        return meaning;
    }

    /** Its value among the settings, or its default. */
    public String in(Map<String, String> settings) {
        return settings.getOrDefault(key, fallback);
    }
}
