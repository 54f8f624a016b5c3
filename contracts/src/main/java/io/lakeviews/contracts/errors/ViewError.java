package io.lakeviews.contracts.errors;

/** Failures of a view's definition or of its refresh. */
public enum ViewError implements ErrorCode {
    INVALID_DEFINITION(ErrorCategory.USER),
    INVALID_CONSTRAINT(ErrorCategory.USER),
    TIME_TRAVEL_IN_VIEW(ErrorCategory.USER),
    UDF_IN_VIEW(ErrorCategory.USER),
    TEMPORARY_VIEW_IN_VIEW(ErrorCategory.USER),
    NOT_INCREMENTAL(ErrorCategory.USER),
    CONSTRAINT_VIOLATED(ErrorCategory.USER),
    DUPLICATE_KEY(ErrorCategory.USER),
    UNSUPPORTED_TABLE_FEATURE(ErrorCategory.USER),
    /** Stored by a later release. */
    UNKNOWN_FORMAT(ErrorCategory.USER),
    LINEAGE_CYCLE(ErrorCategory.USER),
    UPSTREAM_FAILED(ErrorCategory.USER),
    INVALID_FILE(ErrorCategory.USER),
    SCHEMA_DRIFT(ErrorCategory.USER),
    FOLDER_UNAVAILABLE(ErrorCategory.USER),
    /** No fault: a source has just lost all its rows, and an automatic refresh waits for it to be loaded again. */
    SOURCE_EMPTIED(ErrorCategory.CONFLICT),
    ROWS_WOULD_BE_LOST(ErrorCategory.CONFLICT),
    VIEW_ALREADY_EXISTS(ErrorCategory.CONFLICT);

    private final ErrorCategory category;

    ViewError(ErrorCategory category) {
        this.category = category;
    }

    @Override
    public ErrorCategory category() {
        return category;
    }
}
