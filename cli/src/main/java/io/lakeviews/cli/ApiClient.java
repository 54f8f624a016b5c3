package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.ResultLines;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Calls a server's HTTP API. Failures are {@link LakeviewsException}s with the server's code. */
public final class ApiClient {
    private static final int MAX_REQUEST_BYTES = 16 << 20;

    private final String url;
    private final String token;

    private record Reply(int status, String body) {
        static Reply of(int status, InputStream body) throws IOException {
            return new Reply(status, new String(body.readAllBytes(), UTF_8));
        }
    }

    private interface Reading<T> {
        T read(int status, InputStream body) throws IOException;
    }

    public ApiClient(String url, String token) {
        this.url = url.replaceFirst("/+$", "");
        this.token = token;
    }

    public String url() {
        return url;
    }

    public <T> T get(String path, Class<T> type) {
        return call("GET", path, null, type);
    }

    public <T> T call(String method, String path, @Nullable Object body, Class<T> type) {
        Reply reply = send(method, path, body);
        if (reply.status() >= 300) {
            throw failure(reply);
        }
        return type == String.class ? type.cast(reply.body()) : Json.read(reply.body(), type);
    }

    /** A statement's failure is in the reply, beside the results before it. */
    public SqlReply sql(SqlCall call) {
        Reply reply = send("POST", "/api/sql", call);
        if (reply.status() >= 300 && !reply.body().startsWith("{\"results\"")) {
            throw failure(reply);
        }
        return Json.read(reply.body(), SqlReply.class);
    }

    /** Throws if a statement fails. */
    public SqlReply script(String sql, @Nullable String lakehouse) {
        return succeeded(sql(new SqlCall(sql, null, lakehouse, null, null, null)));
    }

    static SqlReply succeeded(SqlReply reply) {
        if (reply.code() != null) {
            throw new LakeviewsException(
                    new Failure(reply.code(), ErrorCategory.USER, String.valueOf(reply.message())), null);
        }
        return reply;
    }

    /** Gives every row of every result to the sink. A statement's failure is in the reply; a broken stream throws. */
    public ResultLines.End stream(SqlCall call, ResultSink sink) {
        return exchange("POST", "/api/sql/stream", call, (status, in) -> {
            if (status >= 300) {
                throw failure(Reply.of(status, in));
            }
            try {
                return ResultLines.read(new BufferedReader(new InputStreamReader(in, UTF_8))::readLine, sink);
            } catch (IOException | InterruptedException e) {
                throw new LakeviewsException(
                        CommonError.UNAVAILABLE,
                        "The connection to " + url + " broke (" + e.getMessage()
                                + "), so the output is incomplete. Check what took effect before you run it again.",
                        e);
            }
        });
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private Reply send(String method, String path, @Nullable Object body) {
        return exchange(method, path, body, Reply::of);
    }

    /** Not the newer HTTP client, which takes a third of a second to start. */
    private <T> T exchange(String method, String path, @Nullable Object body, Reading<T> reading) {
        byte[] content = body == null ? new byte[0] : Json.write(body).getBytes(UTF_8);
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            connection.setConnectTimeout(10_000);
            connection.setRequestMethod(method);
            connection.setRequestProperty("Authorization", "Bearer " + token);
            connection.setRequestProperty("Accept", "*/*");
            if (method.equals("POST")) {
                connection.setRequestProperty("Content-Type", "application/json");
                connection.setDoOutput(true);
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(content);
                }
            }
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return reading.read(status, requireNonNullElse(in, InputStream.nullInputStream()));
            }
        } catch (IOException | IllegalArgumentException e) {
            // The server hangs up on a request that is too large, perhaps before its refusal has been read.
            if (content.length > MAX_REQUEST_BYTES) {
                throw failure(new Reply(413, ""));
            }
            throw new LakeviewsException(
                    CommonError.UNAVAILABLE,
                    "No answer from " + url + " (" + e.getMessage()
                            + "). Check the address, and that mlv serve is running.",
                    e);
        }
    }

    private static LakeviewsException failure(Reply reply) {
        if (!reply.body().startsWith("{\"")) {
            return new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    reply.status() == 413
                            ? "The request is over 16 MB. Split the script, or load the rows from files."
                            : "The server answered with status " + reply.status() + ".");
        }
        Failure failure = Json.read(reply.body(), Failure.class);
        return new LakeviewsException(
                new Failure(
                        failure.code(), requireNonNullElse(failure.category(), ErrorCategory.USER), failure.message()),
                null);
    }

    static {
        // A statement that is sent twice may take effect twice.
        System.setProperty("sun.net.http.retryPost", "false");
    }
}
