package io.lakeviews.contracts.changes;

/**
 * What a cheap look at a place found. Two equal heads mean that nothing changed.
 *
 * @param version the latest Delta version, or -1
 * @param stamp tells a table from one recreated up to the same version, and one listing of a folder from another
 */
public record SourceHead(Kind kind, long version, String stamp) {
    public static final SourceHead MISSING = new SourceHead(Kind.MISSING, -1, "");

    public enum Kind {
        DELTA,
        FILES,
        MISSING
    }
}
