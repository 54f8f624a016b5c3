package io.lakeviews.contracts.errors;

/** Failures that any part can report. */
public enum CommonError implements ErrorCode {
    INVALID_NAME(ErrorCategory.USER),
    INVALID_REQUEST(ErrorCategory.USER),
    INVALID_PROPERTY(ErrorCategory.USER),
    SYNTAX_ERROR(ErrorCategory.USER),
    PATH_OUTSIDE_LAKE(ErrorCategory.USER),
    TABLE_NOT_FOUND(ErrorCategory.NOT_FOUND),
    SCHEMA_NOT_FOUND(ErrorCategory.NOT_FOUND),
    VIEW_NOT_FOUND(ErrorCategory.NOT_FOUND),
    RUN_NOT_FOUND(ErrorCategory.NOT_FOUND),
    SCHEDULE_NOT_FOUND(ErrorCategory.NOT_FOUND),
    /** An ordinary table has the name that a view statement names. */
    NAME_IS_A_TABLE(ErrorCategory.CONFLICT),
    CANCELLED(ErrorCategory.CONFLICT),
    STORAGE_FAILED(ErrorCategory.EXTERNAL),
    UNAVAILABLE(ErrorCategory.EXTERNAL),
    INTERNAL_ERROR(ErrorCategory.INTERNAL);

    private final ErrorCategory category;

    CommonError(ErrorCategory category) {
        this.category = category;
    }

    @Override
    public ErrorCategory category() {
        return category;
    }
}
