package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;

/** Asks for a definition whose query reads {@code to} wherever it read {@code from}. */
public record RewriteRequest(ViewDefinition definition, TableName from, TableName to) {}
