package io.lakeviews.catalog.core;

import io.lakeviews.contracts.views.ViewDefinition;
import java.util.Map;

/** The defaults of workspaces and lakehouses, as they are at the time of the call. */
public interface InheritedProperties {
    /** The view's own properties over its defaults. */
    Map<String, String> inForce(ViewDefinition view);
}
