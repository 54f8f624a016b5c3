package io.lakeviews.contracts.api;

import io.lakeviews.contracts.engine.SqlResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result for each statement that ran. If one failed, the code and message are those of its error. */
public record SqlReply(
        List<SqlResult> results,
        SqlCall.Session session,
        @Nullable String code,
        @Nullable String message) {}
