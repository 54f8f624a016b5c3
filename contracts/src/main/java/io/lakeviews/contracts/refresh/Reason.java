package io.lakeviews.contracts.refresh;

/** Why a refresh took its policy. */
public enum Reason {
    UP_TO_DATE(RefreshPolicy.NONE),
    NO_DATA_CHANGE(RefreshPolicy.NONE),
    SUPERSEDED(RefreshPolicy.NONE),

    SOURCE_CHANGED(RefreshPolicy.INCREMENTAL),

    FIRST_BUILD(RefreshPolicy.FULL),
    FULL_REQUESTED(RefreshPolicy.FULL),
    POLICY_FULL(RefreshPolicy.FULL),
    DEFINITION_CHANGED(RefreshPolicy.FULL),
    SETTINGS_CHANGED(RefreshPolicy.FULL),
    SOURCE_SCHEMA_CHANGED(RefreshPolicy.FULL),
    PLAN_CHANGED(RefreshPolicy.FULL),
    SOURCE_REPLACED(RefreshPolicy.FULL),
    HISTORY_UNAVAILABLE(RefreshPolicy.FULL),
    VIEW_CHANGED_OUTSIDE(RefreshPolicy.FULL),
    DATE_CHANGED(RefreshPolicy.FULL),
    READS_TIME(RefreshPolicy.FULL),
    NON_DETERMINISTIC(RefreshPolicy.FULL),
    UNSUPPORTED_OPERATOR(RefreshPolicy.FULL),
    UNCOMPARABLE_TYPE(RefreshPolicy.FULL),
    NO_KEY(RefreshPolicy.FULL),
    CHEAPER_IN_FULL(RefreshPolicy.FULL),
    INCREMENTAL_FAILED(RefreshPolicy.FULL);

    private final RefreshPolicy policy;

    Reason(RefreshPolicy policy) {
        this.policy = policy;
    }

    public RefreshPolicy policy() {
        return policy;
    }
}
