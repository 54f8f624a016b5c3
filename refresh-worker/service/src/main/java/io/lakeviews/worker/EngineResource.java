package io.lakeviews.worker;

import io.lakeviews.contracts.api.ResultLines;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.ForgetRequest;
import io.lakeviews.contracts.engine.RewriteRequest;
import io.lakeviews.contracts.engine.ShortcutRequest;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.StoredView;
import io.lakeviews.contracts.engine.TidyRequest;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;

/** The request-and-reply work that the catalog sends to a worker. */
@Path("/internal/engine")
public class EngineResource {
    private final EngineHost host;

    EngineResource(EngineHost host) {
        this.host = host;
    }

    @POST
    @Path("sql")
    public SqlResult sql(SqlRequest request) {
        return host.engine().sql(request);
    }

    @POST
    @Path("stream")
    @Produces(ResultLines.MEDIA_TYPE)
    public StreamingOutput stream(SqlRequest request) {
        return out -> {
            ResultLines lines = new ResultLines(out);
            try {
                host.engine().stream(request, lines);
                lines.finish(new ResultLines.End(null, null));
            } catch (LakeviewsException e) {
                lines.finish(new ResultLines.End(null, e.failure()));
            }
        };
    }

    @POST
    @Path("portable")
    public ViewDefinition portable(ViewRequest request) {
        return host.engine().portable(request);
    }

    @POST
    @Path("analyze")
    public Analysis analyze(ViewRequest request) {
        return host.engine().analyze(request);
    }

    @POST
    @Path("sources")
    public List<TableName> sources(ViewRequest request) {
        return host.engine().sources(request);
    }

    @POST
    @Path("verify")
    public Verification verify(ViewRequest request) {
        return host.engine().verify(request);
    }

    @POST
    @Path("rewrite")
    public ViewDefinition rewrite(RewriteRequest request) {
        return host.engine().rewrite(request);
    }

    @POST
    @Path("shortcut")
    public SqlResult shortcut(ShortcutRequest request) {
        return host.engine().shortcut(request);
    }

    @POST
    @Path("stored")
    public List<StoredView> stored(NameContext context) {
        return host.engine().stored(context);
    }

    @POST
    @Path("tidy")
    public SqlResult tidy(TidyRequest request) {
        return host.engine().tidy(request);
    }

    @POST
    @Path("forget")
    public SqlResult forget(ForgetRequest request) {
        return host.engine().forget(request);
    }
}
