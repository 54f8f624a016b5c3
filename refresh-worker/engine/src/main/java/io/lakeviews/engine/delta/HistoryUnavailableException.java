package io.lakeviews.engine.delta;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A version or commit has gone from a table's log. */
public final class HistoryUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    HistoryUnavailableException(Path table, long version, @Nullable Throwable cause) {
        super("Version " + version + " of " + table.getFileName() + " is not in its log any more.", cause);
    }
}
