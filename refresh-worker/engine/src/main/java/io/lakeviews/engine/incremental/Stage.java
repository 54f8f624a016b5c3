package io.lakeviews.engine.incremental;

import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.write.Stored;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * An operator whose rows are stored. Its old rows are read and never recomputed, so that floats and ties cancel
 * exactly.
 */
public interface Stage extends Operator {
    /** All its new rows, from its input. */
    LogicalPlan compute(Pass pass);

    /**
     * The rows to insert and delete, with no pair that cancels: its columns, the sign, and for a deleted row its
     * position. Empty if its input did not change.
     */
    Optional<Rows> revise(Pass pass, Stored stored);

    @Override
    default LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        return pass.stored(this, moment).scan(pass.scanner(), output(), output(), lookup);
    }

    @Override
    default Optional<Change> derive(Pass pass) {
        return pass.revision(this).map(rows -> Change.of(rows.plan(), output(), false));
    }
}
