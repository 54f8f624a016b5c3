package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.lakeviews.catalog.core.Catalog;
import io.lakeviews.catalog.core.CatalogConfig;
import io.lakeviews.catalog.core.MetricsBarrier;
import io.lakeviews.catalog.core.Workers;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.CommonError;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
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
        if (!running.tryAcquire()) {
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE,
                    MAX_SCRIPTS + " scripts are running already, so nothing of this one was. Try again shortly.");
        }
        try {
            return runScript(Errors.required(body, "a JSON body"), Caller.of(request));
        } finally {
            running.release();
        }
    }

    private Response runScript(SqlCall call, Caller caller) {
        List<Script.Statement> statements = Script.split(Errors.required(call.sql(), "the field sql"));
        SqlSession session = new SqlSession(
                parts,
                requireNonNullElseGet(
                        call.session(),
                        () -> new SqlCall.Session(
                                UUID.randomUUID().toString(),
                                NameContext.of(call.workspace(), call.lakehouse(), call.schema()),
                                requireNonNullElse(call.variables(), Map.of()))));
        List<SqlResult> results = new ArrayList<>();
        for (Script.Statement statement : statements) {
            try {
                results.add(session.run(statement, caller));
            } catch (LakeviewsException e) {
                String where = (statements.size() == 1
                                || String.valueOf(e.getMessage()).startsWith("Line "))
                        ? ""
                        : "Statement " + (results.size() + 1) + ", at line " + statement.line() + ": ";
                return Response.status(Errors.status(e.failure().category()))
                        .entity(new SqlReply(
                                results, session.state(), e.failure().code(), where + e.getMessage()))
                        .build();
            }
        }
        return Response.ok(new SqlReply(results, session.state(), null, null)).build();
    }
}
