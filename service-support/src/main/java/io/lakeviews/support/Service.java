package io.lakeviews.support;

/** What a process can run: the four services, and the embedded broker. */
public enum Service {
    DETECTOR,
    CATALOG,
    WORKER,
    REPORTER,
    BROKER
}
