package io.lakeviews.engine.refresh;

import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.plan.ViewPlan;
import java.util.Optional;

/**
 * All that one try at a refresh starts from.
 *
 * @param table what the view's table will be
 */
record Attempt(
        RefreshCommand command,
        ViewHome home,
        Optional<TableState> view,
        Optional<Progress> progress,
        ViewSources.Resolved sources,
        ViewPlan plan,
        TableMetadata table) {}
