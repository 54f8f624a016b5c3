package io.lakeviews.engine.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.errors.LakeviewsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded properties of the CSV reader. {@code -Dfuzz.cases} and {@code -Dfuzz.seed} make it a longer fuzz run. */
class CsvPropertiesTest {
    private static final int CASES = Integer.getInteger("fuzz.cases", 1000);
    private static final List<String> PIECES = List.of(
            "\"",
            ",",
            ";",
            "\n",
            "\r\n",
            "\t",
            " ",
            "\\",
            "-",
            "+",
            ".",
            ":",
            "e",
            "T",
            "0",
            "7",
            "99999999999",
            "2026-02-",
            "28",
            "é",
            "\uFEFF",
            "a",
            "true");
    private static final FileOptions OPTIONS =
            FileOptions.of(Map.of("format", "csv", "path", "x", "header", "true"), Map.of());

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @TempDir
    Path folder;

    @Test
    void anyQuotedTextIsReadAsItWasWritten() throws Exception {
        for (int i = 0; i < CASES; i++) {
            String text = text(8);
            try (CsvFile csv =
                    new CsvFile(file("id,text,last\n1,\"" + text.replace("\"", "\"\"") + "\",z\n"), OPTIONS)) {
                assertThat(csv.next()).containsExactly("1", text, "z");
                assertThat(csv.next()).isNull();
            }
        }
    }

    @Test
    void anyFileIsReadOrRefusedByName() throws Exception {
        for (int i = 0; i < CASES; i++) {
            String content = text(30);
            SourceFile file = file(content);
            Throwable failure = catchThrowable(() -> FileSurvey.of(file, OPTIONS, ZoneOffset.UTC));
            if (failure != null) {
                assertThat(failure)
                        .as(content)
                        .isInstanceOf(LakeviewsException.class)
                        .hasMessageStartingWith("a.csv");
            }
        }
    }

    @Test
    void aTextFitsTheTypeThatItSuggests() {
        TextValues values = new TextValues(OPTIONS, ZoneOffset.UTC);
        for (int i = 0; i < 20 * CASES; i++) {
            String text = text(5);
            ColumnProfile.Counter counter = new ColumnProfile.Counter();
            counter.add(text, values, true);

            assertThat(values.read(text, counter.profile("c").type(false), false))
                    .as(text)
                    .isNotNull();
        }
    }

    @Test
    void refusesAFieldPastTheLimit() throws Exception {
        SourceFile file = file("a,b\n1," + "x".repeat(CsvFile.MAX_FIELD_CHARS + 1));

        assertThatThrownBy(() -> FileSurvey.of(file, OPTIONS, ZoneOffset.UTC))
                .hasMessageContaining("a field is longer than");
    }

    private SourceFile file(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), content);
        return new SourceFile(file.toString(), "a.csv", "a.csv", Files.size(file), Instant.EPOCH);
    }

    private String text(int pieces) {
        return random.ints(random.nextInt(pieces), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
