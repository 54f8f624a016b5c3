package io.lakeviews.contracts.errors;

/** Whose fault an error is. HTTP status and retries follow from it. */
public enum ErrorCategory {
    /** The user's SQL, data or request. Trying again does not help. */
    USER,
    NOT_FOUND,
    CONFLICT,
    /** Storage, the broker or another service. Worth trying again. */
    EXTERNAL,
    INTERNAL
}
