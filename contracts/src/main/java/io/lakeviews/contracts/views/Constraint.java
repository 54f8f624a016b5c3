package io.lakeviews.contracts.views;

import java.io.Serializable;

/** A rule over one output row. A condition that gives NULL is a violation. */
public record Constraint(String name, String condition, Action action) implements Serializable {
    public enum Action {
        DROP,
        FAIL,
        WARN
    }
}
