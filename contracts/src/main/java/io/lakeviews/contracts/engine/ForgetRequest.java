package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.views.ViewDefinition;

/** Asks a file view to remove the rows of one file that has left its folder. */
public record ForgetRequest(ViewDefinition definition, String file) {}
