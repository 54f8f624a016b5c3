package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.views.ViewDefinition;
import java.time.Instant;
import java.util.Map;

/**
 * A view as its own last commit describes it.
 *
 * @param definition under the name of the folder in which it was found
 * @param properties those that were in force
 */
public record StoredView(
        ViewDefinition definition, Map<String, String> properties, Instant clock, RefreshOutcome outcome) {}
