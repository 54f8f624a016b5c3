package io.lakeviews.support.http;

import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import java.util.Map;
import java.util.UUID;

/** A failure on Fabric's routes, with the fields that Fabric's clients read beside ours. */
record FabricError(String errorCode, String message, String requestId, String code, ErrorCategory category) {
    /** Where Fabric has a name for the case. Otherwise ours stands. */
    private static final Map<String, String> NAMES = Map.of(
            "UNAUTHENTICATED", "Unauthorized",
            "FORBIDDEN", "InsufficientPrivileges",
            "SCHEMA_NOT_FOUND", "ItemNotFound",
            "INVALID_JOB_TYPE", "InvalidJobType");

    static FabricError of(Failure failure) {
        return new FabricError(
                NAMES.getOrDefault(failure.code(), failure.code()),
                failure.message(),
                UUID.randomUUID().toString(),
                failure.code(),
                failure.category());
    }
}
