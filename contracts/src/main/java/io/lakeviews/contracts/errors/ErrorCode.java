package io.lakeviews.contracts.errors;

/** A stable name for one kind of failure. Each feature lists its own in an enum of this package. */
public interface ErrorCode {
    String name();

    ErrorCategory category();
}
