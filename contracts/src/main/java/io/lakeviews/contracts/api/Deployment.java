package io.lakeviews.contracts.api;

import io.lakeviews.contracts.names.NameContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/plan} and {@code /api/apply}: the views that should exist.
 *
 * @param prune drops the other views of the lakehouses that the files define views in
 * @param adopt takes over an ordinary table that has a view's name
 * @param workspace with {@code lakehouse}, where the caller means to deploy. If none of the views lies there, it is refused
 */
public record Deployment(
        @Nullable List<File> files,
        @Nullable Map<String, String> variables,
        boolean prune,
        boolean adopt,
        @Nullable String workspace,
        @Nullable String lakehouse) {
    /** {@code path} is relative to the deployed folder. */
    public record File(String path, NameContext context, String sql) {}

    public enum Action {
        create_schema,
        set_properties,
        create,
        adopt,
        rebuild,
        replace,
        unchanged,
        drop,
        recover,
        /** A schedule, pause or execution definition that recovery took from the lake. */
        restore,
        not_run,
        broken
    }

    /** What is, or would be, done about one view or statement. */
    public record Step(Action action, String name, String file, String detail) {}

    /** If any step is broken when it is planned, nothing is applied. */
    public record Reply(List<Step> steps) {
        public boolean succeeded() {
            return steps.stream().noneMatch(step -> step.action() == Action.broken);
        }
    }
}
