package io.lakeviews.engine.files;

/** What a piece of text looks like. */
enum Spelling {
    BOOLEAN,
    INT,
    /** Fits a double too. */
    LONG,
    /** Over 2^53. */
    BIG_LONG,
    DOUBLE,
    /** A fraction with more digits than a double keeps. */
    PRECISE,
    DATE,
    TIMESTAMP,
    /** Digits that a number would not give back as written, as in 007, +44 or a 25-digit id. */
    CODE,
    /** A number or a date by some convention that we do not guess, as in 1.234,50 or 03/04/2026. */
    AMBIGUOUS,
    TEXT;

    boolean isNumber() {
        return compareTo(INT) >= 0 && compareTo(PRECISE) <= 0;
    }
}
