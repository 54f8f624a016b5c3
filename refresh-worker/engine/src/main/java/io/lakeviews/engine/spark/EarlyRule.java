package io.lakeviews.engine.spark;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** An analyser rule that runs after CTEs are substituted, and before any table or function is looked up. */
public final class EarlyRule extends Rule<LogicalPlan> {
    private static final ThreadLocal<UnaryOperator<LogicalPlan>> OF_THREAD =
            ThreadLocal.withInitial(UnaryOperator::identity);

    private final UnaryOperator<LogicalPlan> rewrite;

    public EarlyRule(UnaryOperator<LogicalPlan> rewrite) {
        this.rewrite = rewrite;
    }

    /** For work that starts analyses of its own, whose plans the caller never holds. */
    public static <T> T during(UnaryOperator<LogicalPlan> rewrite, Supplier<T> work) {
        OF_THREAD.set(rewrite);
        try {
            return work.get();
        } finally {
            OF_THREAD.remove();
        }
    }

    static scala.runtime.BoxedUnit install(SparkSessionExtensions extensions) {
        extensions.injectHintResolutionRule(
                session -> new EarlyRule(plan -> OF_THREAD.get().apply(plan)));
        return scala.runtime.BoxedUnit.UNIT;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return rewrite.apply(plan);
    }
}
