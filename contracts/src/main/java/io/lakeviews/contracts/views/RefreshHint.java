package io.lakeviews.contracts.views;

import java.util.List;

/** The user's claim that these output columns identify a row. */
public record RefreshHint(String name, List<String> columns) {}
