package io.lakeviews.engine.refresh;

import com.google.common.base.Throwables;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import java.util.List;

/** A row broke a FAIL rule, or the view a check on the whole. */
public final class ConstraintViolation extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String rule;

    ConstraintViolation(ViewError code, String rule, String message) {
        super(
                message,
                new LakeviewsException(
                        Failure.of(code, message)
                                .withSummary("The constraint " + rule + " does not hold, so the view is unchanged."),
                        null));
        this.rule = rule;
    }

    /** The rules behind a failure, however Spark wrapped it. */
    public static List<String> rulesIn(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(ConstraintViolation.class::isInstance)
                .map(cause -> ((ConstraintViolation) cause).rule)
                .distinct()
                .toList();
    }
}
