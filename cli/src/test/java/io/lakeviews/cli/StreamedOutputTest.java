package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamedOutputTest {
    private static final String START = """
            {"columns":[{"name":"a","type":"string"}]}
            {"rows":[["x,y"],["=1"]]}
            """;
    private static final String REST = """
            {"rows":[["z"]]}
            {"rowCount":3}
            """;
    private static final String END = "{\"end\":{}}\n";
    private static final String FAILED =
            "{\"end\":{\"error\":{\"code\":\"INVALID_DATA\",\"category\":\"USER\",\"message\":\"No\"}}}\n";

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);

    @Test
    void joinsThePieces() throws IOException {
        print(Output.Format.CSV, START + REST + END);
        assertThat(printed.toString(UTF_8)).isEqualTo("a\n\"x,y\"\n'=1\nz\n");

        print(Output.Format.JSON, START + REST + "{\"columns\":[]}\n{\"rowCount\":0}\n" + END);
        assertThat(printed.toString(UTF_8)).isEqualToIgnoringWhitespace("""
                {"results": [
                  {"columns": [{"name": "a", "type": "string"}], "rows": [["x,y"], ["=1"], ["z"]], "truncated": false},
                  {"columns": [], "rows": [], "truncated": false}]}""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"rows\":[[\"z", FAILED})
    void aResultThatBreaksOffFailsAndDoesNotParse(String ending) {
        assertThatThrownBy(() -> print(Output.Format.JSON, START + ending)).isInstanceOf(LakeviewsException.class);
        assertThatThrownBy(() -> Json.read(printed.toString(UTF_8), JsonNode.class))
                .isInstanceOf(IllegalArgumentException.class);

        assertThatThrownBy(() -> print(Output.Format.CSV, START + ending)).isInstanceOf(LakeviewsException.class);
        assertThatThrownBy(() -> CSVFormat.DEFAULT
                        .parse(new StringReader(printed.toString(UTF_8)))
                        .getRecords())
                .isInstanceOf(UncheckedIOException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", FAILED})
    void aScriptThatStopsBetweenResultsSaysSoInItsDocument(String ending) {
        assertThatThrownBy(() -> print(Output.Format.JSON, START + REST + ending))
                .isInstanceOf(LakeviewsException.class);

        JsonNode document = Json.read(printed.toString(UTF_8), JsonNode.class);
        assertThat(document.at("/results/0/rows")).hasSize(3);
        assertThat(document.path("code").asText()).isEqualTo(ending.isEmpty() ? "UNAVAILABLE" : "INVALID_DATA");
    }

    @Test
    void anOutputThatCannotBeWrittenIsAFailure() {
        out.close();

        assertThatThrownBy(() -> print(Output.Format.CSV, START + REST + END)).hasMessageContaining("incomplete");
    }

    private void print(Output.Format format, String reply) throws IOException {
        printed.reset();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/sql/stream", call -> {
            call.sendResponseHeaders(200, 0);
            call.getResponseBody().write(reply.getBytes(UTF_8));
            call.close();
        });
        server.start();
        try {
            ApiClient client =
                    new ApiClient("http://127.0.0.1:" + server.getAddress().getPort(), "");
            StreamedOutput.printAll(
                    new Output(format, out),
                    sink -> client.stream(new SqlCall("", null, null, null, null, null), sink)
                            .throwIfFailed());
        } finally {
            server.stop(0);
        }
    }
}
