package io.lakeviews.engine.spark;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;

/** Stops long loops, whether they run in a Spark task or on the caller's own thread. */
public final class Cancellation {
    private Cancellation() {}

    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new LakeviewsException(CommonError.CANCELLED, "The work was cancelled.");
        }
    }
}
