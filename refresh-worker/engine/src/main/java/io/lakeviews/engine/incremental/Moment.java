package io.lakeviews.engine.incremental;

/** The two states that a refresh goes between. */
public enum Moment {
    OLD,
    NEW
}
