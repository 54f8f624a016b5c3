package io.lakeviews.contracts.errors;

/** An error as it travels between services. The message gives problem, cause and remedy. */
public record Failure(String code, ErrorCategory category, String message) {
    public static Failure of(ErrorCode code, String message) {
        return new Failure(code.name(), code.category(), message);
    }

    public boolean is(ErrorCode other) {
        return code.equals(other.name());
    }
}
