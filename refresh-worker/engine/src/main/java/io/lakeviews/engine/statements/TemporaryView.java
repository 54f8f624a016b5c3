package io.lakeviews.engine.statements;

import io.lakeviews.contracts.names.NameContext;
import java.util.List;
import java.util.Map;

/** A session's named query, with the temporary views that existed before it. */
record TemporaryView(String query, List<String> columns, NameContext context, Map<String, TemporaryView> earlier) {}
