package io.lakeviews.contracts.refresh;

import com.fasterxml.jackson.annotation.JsonValue;

/** How a refresh went about its work. */
public enum RefreshPolicy {
    NONE("NoRefresh"),
    INCREMENTAL("IncrementalRefresh"),
    FULL("FullRefresh");

    private final String label;

    RefreshPolicy(String label) {
        this.label = label;
    }

    /** Fabric's spelling, used wherever a user sees it. */
    @JsonValue
    public String label() {
        return label;
    }
}
