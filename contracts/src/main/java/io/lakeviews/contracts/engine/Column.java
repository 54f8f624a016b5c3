package io.lakeviews.contracts.engine;

/** A column, with its type as Spark SQL spells it. */
public record Column(String name, String type) {}
