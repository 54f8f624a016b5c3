package io.lakeviews.contracts.errors;

/** Failures of Spark SQL, in a statement or in a view's query. */
public enum SqlError implements ErrorCode {
    /** Spark cannot make sense of it: an unknown column, a wrong type. */
    INVALID_SQL(ErrorCategory.USER),
    /** A value stopped it: a bad cast, an overflow, a broken table constraint. */
    INVALID_DATA(ErrorCategory.USER),
    STATEMENT_NOT_ALLOWED(ErrorCategory.USER),
    /** A table statement would change a materialized lake view. */
    VIEW_IS_READ_ONLY(ErrorCategory.USER),
    /** A statement would change a plain folder or a shortcut's target. */
    SOURCE_IS_READ_ONLY(ErrorCategory.USER),
    LIMIT_EXCEEDED(ErrorCategory.USER),
    OUT_OF_MEMORY(ErrorCategory.USER),
    /** Workers kept dying while they ran it. */
    WORKER_LOST(ErrorCategory.USER),
    ALREADY_EXISTS(ErrorCategory.CONFLICT),
    SCHEMA_NOT_EMPTY(ErrorCategory.CONFLICT),
    CONCURRENT_WRITE(ErrorCategory.CONFLICT);

    private final ErrorCategory category;

    SqlError(ErrorCategory category) {
        this.category = category;
    }

    @Override
    public ErrorCategory category() {
        return category;
    }
}
