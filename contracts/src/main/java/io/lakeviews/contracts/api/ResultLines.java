package io.lakeviews.contracts.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streamed results on the wire, as lines of JSON. Only the last line tells that none is missing. */
public final class ResultLines implements ResultSink {
    public static final String MEDIA_TYPE = "application/x-ndjson";

    /** Has one field. {@code rowCount} ends a result, and {@code end} the stream. */
    record Line(
            @Nullable List<Column> columns,
            @Nullable List<List<@Nullable Object>> rows,
            @Nullable Long rowCount,
            @Nullable End end) {}

    /** {@code error} is what stopped the statements, if anything did. */
    public record End(
            SqlCall.@Nullable Session session, @Nullable Failure error) {
        public void throwIfFailed() {
            if (error != null) {
                throw new LakeviewsException(error, null);
            }
        }
    }

    /** Gives null after the last line. */
    public interface Source {
        @Nullable
        String nextLine() throws IOException, InterruptedException;
    }

    private final OutputStream out;
    private long rowCount;

    public ResultLines(OutputStream out) {
        this.out = out;
    }

    /** Throws {@link IOException} if the stream stops before its last line. */
    public static End read(Source lines, ResultSink sink) throws IOException, InterruptedException {
        for (String text; (text = lines.nextLine()) != null; ) {
            Line line;
            try {
                line = Json.read(text, Line.class);
            } catch (IllegalArgumentException e) {
                throw new IOException("a line of the reply cannot be read", e);
            }
            if (line.end() != null) {
                return line.end();
            } else if (line.columns() != null) {
                sink.begin(line.columns());
            } else if (line.rows() != null) {
                sink.rows(line.rows());
            } else if (line.rowCount() != null) {
                sink.end();
            }
        }
        throw new EOFException("the reply stops early");
    }

    @Override
    public void begin(List<Column> columns) {
        rowCount = 0;
        write(new Line(columns, null, null, null));
    }

    @Override
    public void rows(List<List<@Nullable Object>> rows) {
        rowCount += rows.size();
        write(new Line(null, rows, null, null));
    }

    @Override
    public void end() {
        write(new Line(null, null, rowCount, null));
    }

    /** Writes the last line, unless nobody reads any more. */
    public void finish(End end) {
        try {
            write(new Line(null, null, null, end));
        } catch (LakeviewsException gone) {
            // There is nobody to tell.
        }
    }

    private void write(Line line) {
        try {
            out.write((Json.write(line) + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            throw new LakeviewsException(CommonError.CANCELLED, "The client stopped reading the result.", e);
        }
    }
}
