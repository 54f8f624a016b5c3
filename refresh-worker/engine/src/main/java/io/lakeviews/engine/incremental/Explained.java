package io.lakeviews.engine.incremental;

import io.lakeviews.contracts.refresh.Reason;

/** A reason, with the sentence that names the operator, table or commit behind it. */
public record Explained(Reason reason, String message) {}
