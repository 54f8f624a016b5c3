package io.lakeviews.contracts.changes;

/**
 * A place for detectors to look at: a table, a folder or one file. It need not exist yet. A message with this key and
 * no value ends the watch.
 */
public record Watch(String key, String location) {}
