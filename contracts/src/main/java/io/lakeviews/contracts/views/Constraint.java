package io.lakeviews.contracts.views;

/** A rule over one output row. A condition that gives NULL is a violation. */
public record Constraint(String name, String condition, Action action) {
    public enum Action {
        DROP,
        FAIL,
        WARN
    }
}
