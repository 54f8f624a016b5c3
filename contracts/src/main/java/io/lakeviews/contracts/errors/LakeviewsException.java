package io.lakeviews.contracts.errors;

import org.jspecify.annotations.Nullable;

/** A failure that a user may see. */
public final class LakeviewsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;
    private final ErrorCategory category;
    private final @Nullable String summary;

    public LakeviewsException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public LakeviewsException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(Failure.of(code, message), cause);
    }

    public LakeviewsException(Failure failure, @Nullable Throwable cause) {
        super(failure.message(), cause);
        this.code = failure.code();
        this.category = failure.category();
        this.summary = failure.summary();
    }

    public Failure failure() {
        return new Failure(code, category, String.valueOf(getMessage()), summary);
    }
}
