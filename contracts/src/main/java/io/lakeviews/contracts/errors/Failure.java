package io.lakeviews.contracts.errors;

import io.lakeviews.contracts.json.MayShowData;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error as it travels between services.
 *
 * @param message gives problem, cause and remedy. It may quote a row, so it is for admins
 * @param summary what others are told: names and codes, and never a value. The first release did not send it
 */
public record Failure(
        String code,
        ErrorCategory category,
        String message,
        @Nullable String summary) implements MayShowData {
    private static final String FOR_ADMINS = "The details may show data, so only an admin sees them.";

    /** Their messages are made of names and definitions alone. Any other message is taken to hold data. */
    private static final List<ErrorCode> ABOUT_NAMES = List.of(
            CommonError.INVALID_NAME,
            CommonError.INVALID_REQUEST,
            CommonError.TABLE_NOT_FOUND,
            CommonError.SCHEMA_NOT_FOUND,
            CommonError.VIEW_NOT_FOUND,
            CommonError.RUN_NOT_FOUND,
            CommonError.SCHEDULE_NOT_FOUND,
            CommonError.NAME_IS_A_TABLE,
            CommonError.CANCELLED,
            CommonError.UNAVAILABLE,
            SqlError.OUT_OF_MEMORY,
            SqlError.WORKER_LOST,
            ViewError.INVALID_CONSTRAINT,
            ViewError.UNKNOWN_FORMAT,
            ViewError.LINEAGE_CYCLE,
            ViewError.UPSTREAM_FAILED,
            ViewError.FOLDER_UNAVAILABLE,
            ViewError.SOURCE_EMPTIED,
            ViewError.VIEW_ALREADY_EXISTS);

    public Failure(String code, ErrorCategory category, String message) {
        this(code, category, message, null);
    }

    public static Failure of(ErrorCode code, String message) {
        return new Failure(code.name(), code.category(), message);
    }

    public boolean is(ErrorCode other) {
        return code.equals(other.name());
    }

    public Failure withSummary(String forAnyone) {
        return new Failure(code, category, message, forAnyone);
    }

    @Override
    public Failure withoutData() {
        boolean harmless = summary == null ? ABOUT_NAMES.stream().anyMatch(this::is) : summary.equals(message);
        return new Failure(
                code, category, harmless ? message : summary == null ? FOR_ADMINS : summary + " " + FOR_ADMINS);
    }
}
