package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.CatalogConfig;
import io.lakeviews.catalog.core.MetricsBarrier;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.contracts.api.ResultLines;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.ServerConfig;
import io.lakeviews.support.http.Caller;
import io.lakeviews.support.http.Errors;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs scripts. */
@Path("/api/sql")
public class SqlResource {
    /** What statements are run with. */
    @Singleton
    record Parts(
            Catalog catalog,
            Workers workers,
            ViewStatements views,
            Defaults defaults,
            ChangeLog changes,
            MetricsBarrier metricsTable,
            ServerConfig server,
            CatalogConfig config) {
        Lake lake() {
            return server.openLake();
        }

        int maxRows() {
            return config.maxRows();
        }
    }

    /** Each holds a thread while it waits, and the worker's calls and the consumers need threads from the same pool. */
    private static final int MAX_SCRIPTS = 100;

    private final Semaphore running = new Semaphore(MAX_SCRIPTS);
    private final Parts parts;

    SqlResource(Parts parts) {
        this.parts = parts;
    }

    /** Stops at the first failure. The reply then has its error, and the results before it. */
    @POST
    @Produces(MediaType.APPLICATION_JSON)
    public Response run(@Nullable SqlCall body, RoutingContext request) {
        SqlCall call = Errors.required(body, "a JSON body");
        SqlSession session = session(call);
        List<SqlResult> results = new ArrayList<>();
        Optional<Failure> failure =
                each(statements(call), statement -> results.add(session.run(statement, Caller.of(request))));
        return Response.status(
                        failure.map(error -> Errors.status(error.category())).orElse(200))
                .entity(new SqlReply(
                        results,
                        session.state(),
                        failure.map(Failure::code).orElse(null),
                        failure.map(Failure::message).orElse(null)))
                .build();
    }

    /** The same with every row, as lines of JSON. The status is sent first, so a failure is in the last line. */
    @POST
    @Path("stream")
    @Produces(ResultLines.MEDIA_TYPE)
    public StreamingOutput stream(@Nullable SqlCall body, RoutingContext request) {
        SqlCall call = Errors.required(body, "a JSON body");
        SqlSession session = session(call);
        List<Script.Statement> statements = statements(call);
        return out -> {
            ResultLines lines = new ResultLines(out);
            Optional<Failure> failure =
                    each(statements, statement -> session.stream(statement, Caller.of(request), lines));
            lines.finish(new ResultLines.End(session.state(), failure.orElse(null)));
        };
    }

    private static List<Script.Statement> statements(SqlCall call) {
        return Script.split(Errors.required(call.sql(), "the field sql"));
    }

    private SqlSession session(SqlCall call) {
        return new SqlSession(
                parts,
                requireNonNullElseGet(
                        call.session(),
                        () -> new SqlCall.Session(
                                UUID.randomUUID().toString(),
                                NameContext.of(call.workspace(), call.lakehouse(), call.schema()),
                                requireNonNullElse(call.variables(), Map.of()))));
    }

    /** Gives the failure at which it stopped. */
    private Optional<Failure> each(List<Script.Statement> statements, Consumer<Script.Statement> work) {
        if (!running.tryAcquire()) {
            return Optional.of(Failure.of(
                    CommonError.UNAVAILABLE,
                    MAX_SCRIPTS + " scripts are running already, so nothing of this one was. Try again shortly."));
        }
        int done = 0;
        try {
            for (; done < statements.size(); done++) {
                work.accept(statements.get(done));
            }
            return Optional.empty();
        } catch (LakeviewsException e) {
            String where =
                    (statements.size() == 1 || String.valueOf(e.getMessage()).startsWith("Line "))
                            ? ""
                            : "Statement " + (done + 1) + ", at line "
                                    + statements.get(done).line() + ": ";
            return Optional.of(new Failure(e.failure().code(), e.failure().category(), where + e.getMessage()));
        } finally {
            running.release();
        }
    }
}
