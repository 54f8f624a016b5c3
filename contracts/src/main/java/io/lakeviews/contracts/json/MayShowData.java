package io.lakeviews.contracts.json;

/** A record whose text may quote users' rows, which only an admin sees. See {@link Json#writeWithoutData}. */
public interface MayShowData {
    /** A record of the same class, for anyone to see. */
    MayShowData withoutData();
}
