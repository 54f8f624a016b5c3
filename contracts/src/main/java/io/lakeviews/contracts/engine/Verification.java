package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.TableName;

/** A view compared with plain Spark's answer at its recorded source versions. */
public record Verification(TableName view, Verdict verdict, String message) {
    public enum Verdict {
        EQUAL,
        DIFFERENT,
        CANNOT_VERIFY
    }
}
