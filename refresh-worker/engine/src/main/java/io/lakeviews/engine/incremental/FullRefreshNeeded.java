package io.lakeviews.engine.incremental;

import io.lakeviews.contracts.refresh.Reason;

/** Says why a change cannot be applied incrementally. */
public final class FullRefreshNeeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    public FullRefreshNeeded(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public Explained explained() {
        return new Explained(reason, String.valueOf(getMessage()));
    }
}
