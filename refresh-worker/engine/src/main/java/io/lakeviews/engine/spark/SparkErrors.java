package io.lakeviews.engine.spark;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCode;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.ExtendedAnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Gives Spark's and Delta's failures a code, from their types, conditions and SQL states. */
public final class SparkErrors {
    private static final int MAX_MESSAGE = 4000;

    private SparkErrors() {}

    public static LakeviewsException translate(Throwable failure) {
        // Spark wraps what a task throws, so the innermost cause says most.
        List<Throwable> causes = Lists.reverse(Throwables.getCausalChain(failure));
        for (Throwable cause : Lists.reverse(causes)) {
            if (cause instanceof LakeviewsException known) {
                return known;
            }
        }
        for (Throwable cause : causes) {
            Optional<LakeviewsException> translated = recognise(cause, failure);
            if (translated.isPresent()) {
                return translated.get();
            }
        }
        ErrorCode code = causes.stream().anyMatch(IOException.class::isInstance)
                ? CommonError.STORAGE_FAILED
                : CommonError.INTERNAL_ERROR;
        return new LakeviewsException(code, shortened(causes.get(0).toString()), failure);
    }

    private static Optional<LakeviewsException> recognise(Throwable cause, Throwable failure) {
        if (isCancellation(cause)) {
            return Optional.of(new LakeviewsException(CommonError.CANCELLED, "The work was cancelled.", failure));
        }
        if (cause instanceof OutOfMemoryError) {
            return Optional.of(new LakeviewsException(
                    SqlError.OUT_OF_MEMORY,
                    "The query ran out of memory. Give the worker a larger heap, or make the query hold less at once.",
                    failure));
        }
        if (cause instanceof org.apache.spark.api.python.PythonException) {
            return Optional.of(new LakeviewsException(
                    SqlError.INVALID_DATA,
                    "A Python UDF failed. If Python or Spark has been upgraded, run the notebook that defines the view again.\n"
                            + shortened(message(cause)),
                    failure));
        }
        if (cause instanceof StackOverflowError) {
            return Optional.of(new LakeviewsException(
                    SqlError.LIMIT_EXCEEDED, "The statement is nested too deeply. Split it into steps.", failure));
        }
        if (cause instanceof SparkThrowable spark) {
            return code(spark)
                    .map(code -> new LakeviewsException(
                            Failure.of(code, shortened(message(cause)) + AnsiAdvice.on(spark, condition(spark)))
                                    .withSummary(summary(spark)),
                            failure));
        }
        return Optional.empty();
    }

    /** Spark's messages quote values, but its conditions are a fixed list, and a missing column's name is the query's. */
    private static String summary(SparkThrowable spark) {
        String condition = condition(spark);
        String column = condition.equals("UNRESOLVED_COLUMN")
                ? spark.getMessageParameters().get("objectName")
                : null;
        return "Spark reported " + (condition.isEmpty() ? "an error" : condition)
                + (column == null ? "" : " for " + column) + ".";
    }

    private static Optional<ErrorCode> code(SparkThrowable spark) {
        String condition = condition(spark);
        String state = String.valueOf(spark.getSqlState());
        if (spark instanceof ParseException) {
            return Optional.of(CommonError.SYNTAX_ERROR);
        }
        if (spark instanceof ConcurrentModificationException) {
            return Optional.of(SqlError.CONCURRENT_WRITE);
        }
        if (condition.equals("TABLE_OR_VIEW_NOT_FOUND")) {
            return Optional.of(CommonError.TABLE_NOT_FOUND);
        }
        if (state.startsWith("22") || state.startsWith("23") || state.startsWith("21") || state.startsWith("P0")) {
            return Optional.of(SqlError.INVALID_DATA);
        }
        if (condition.equals("FAILED_READ_FILE") || state.startsWith("58")) {
            return Optional.of(CommonError.STORAGE_FAILED);
        }
        boolean ours = state.startsWith("XX") || condition.isEmpty();
        return spark instanceof AnalysisException || !ours ? Optional.of(SqlError.INVALID_SQL) : Optional.empty();
    }

    private static boolean isCancellation(Throwable cause) {
        return cause instanceof InterruptedException
                || cause instanceof InterruptedIOException
                || cause instanceof ClosedByInterruptException
                || cause instanceof TaskKilledException
                || (cause instanceof SparkThrowable spark && condition(spark).equals("SPARK_JOB_CANCELLED"));
    }

    /** Without its subcondition; empty if there is none. */
    private static String condition(SparkThrowable spark) {
        return spark.getCondition() == null ? "" : spark.getCondition().replaceFirst("\\..*", "");
    }

    private static String message(Throwable cause) {
        // The full message of an analysis failure ends in a dump of the plan.
        return cause instanceof ExtendedAnalysisException analysis
                ? analysis.getSimpleMessage()
                : String.valueOf(cause.getMessage()).strip();
    }

    private static String shortened(String message) {
        return message.length() <= MAX_MESSAGE ? message : message.substring(0, MAX_MESSAGE) + "...";
    }
}
