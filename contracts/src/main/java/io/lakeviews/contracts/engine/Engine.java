package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.views.ViewDefinition;
import java.util.List;

/**
 * Spark and Delta behind a class-loader boundary that only the contracts cross. Thread-safe. Methods fail with {@link
 * io.lakeviews.contracts.errors.LakeviewsException}, and expect the engine's loader as the thread's context loader.
 *
 * <p>A worker serves each request-and-reply method as {@code POST /internal/engine/<method>}.
 */
public interface Engine extends AutoCloseable {
    /** Never throws: a failure is a result. The caller runs one command of a view at a time. */
    RefreshResult execute(RefreshCommand command);

    /** Stops a running command, which then fails as CANCELLED unless it has committed. */
    void cancel(String commandId);

    /** Validates a definition, and changes no view. An ordinary table under its name is a failure. */
    Analysis analyze(ViewRequest request);

    /** The tables that a definition names, whether or not they exist. */
    List<TableName> sources(ViewRequest request);

    Verification verify(ViewRequest request);

    ViewDefinition rewrite(RewriteRequest request);

    /** The same view, written so that it names its own lakehouse nowhere, and any other in full. */
    ViewDefinition portable(ViewRequest request);

    SqlResult sql(SqlRequest request);

    /** The same with every row, whatever the request's {@code maxRows}. */
    void stream(SqlRequest request, ResultSink sink);

    SqlResult shortcut(ShortcutRequest request);

    /** The rows leave the view at its next refresh. */
    SqlResult forget(ForgetRequest request);

    /** The views in the lake. The context's workspace is searched even where workspaces cannot be listed. */
    List<StoredView> stored(NameContext context);

    /** Frees the storage of deleted data, also in views that do not refresh. It can take long. */
    SqlResult tidy(TidyRequest request);

    /** Opens Spark Connect, until the engine is closed. */
    void serveNotebooks(NotebookAccess access);

    /** False once Spark has stopped, as it does on some failures. Only a new engine can then work. */
    boolean isRunning();

    @Override
    void close();
}
