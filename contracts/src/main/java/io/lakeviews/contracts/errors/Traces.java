package io.lakeviews.contracts.errors;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Stack traces for the log. An exception's message may quote a row, and more people read logs than data. */
public final class Traces {
    private Traces() {}

    /** The classes and frames of the failure and its causes. */
    public static String withoutMessages(Throwable failure) {
        StringBuilder trace = new StringBuilder();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
            trace.append(trace.isEmpty() ? "" : "\nCaused by: ")
                    .append(link.getClass().getName());
            for (StackTraceElement frame : link.getStackTrace()) {
                trace.append("\n\tat ").append(frame);
            }
        }
        return trace.toString();
    }
}
