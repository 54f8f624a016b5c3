package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void csvHoldsNoFormulas() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();

        new Output(Output.Format.CSV, new PrintStream(printed, true, UTF_8))
                .print("", List.of("@a"), List.of(List.of("=1+1", "-2+3", "-2.50", -7, "-")));

        assertThat(printed.toString(UTF_8).lines()).containsExactly("'@a", "'=1+1,'-2+3,-2.50,-7,-");
    }
}
