package io.lakeviews.contracts.views;

/** How a query's result can change while its sources stand still. */
public enum ClockUse {
    NONE,
    /** It changes at midnight. */
    DATE,
    /** It reads the time or is random, so a requested refresh is never skipped. */
    TIME
}
