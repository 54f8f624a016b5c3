package io.lakeviews.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.engine.TestSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionsTest {
    private final Sessions sessions = TestSpark.sessions();

    @Test
    void writesDeltaWithNoSideFiles(@TempDir Path table) throws Exception {
        sessions.root().range(3).write().format("delta").save(table.toString());

        assertThat(sessions.root().read().load(table.toString()).count()).isEqualTo(3);
        try (var files = Files.walk(table)) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("."));
        }
    }

    @Test
    void viewsWithEqualSettingsShareASession() {
        var lenient = sessions.forView(Map.of("mlv.spark.sql.ansi.enabled", "false"));

        assertThat(sessions.forView(Map.of("mlv.spark.sql.ansi.enabled", "false", "owner", "x")))
                .isSameAs(lenient);
        assertThat(lenient.sql("SELECT CAST('x' AS INT)").first().isNullAt(0)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "mlv.spark.sql.ansi.enabled, maybe",
        "mlv.spark.sql.ansi.enabeld, true",
        "mlv.spark.sql.sources.commitProtocolClass, x.Y",
        "mlv.spark.delta.logStore.file.impl, x.Y"
    })
    void refusesASetting(String key, String value) {
        assertThat(failure(() -> sessions.forView(Map.of(key, value))).code()).isEqualTo("INVALID_PROPERTY");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELEC 1                                              | SYNTAX_ERROR | SELEC
            SELECT nope                                          | INVALID_SQL  | nope
            SELECT CAST(concat('x', id) AS INT) FROM range(2)    | INVALID_DATA | ALTER LAKEHOUSE
            SELECT raise_error(concat('stop', id)) FROM range(1) | INVALID_DATA | stop0
            """)
    void givesFailuresACode(String sql, String code, String text) {
        Failure failure = failure(() -> sessions.root().sql(sql).collectAsList());

        assertThat(failure.code()).isEqualTo(code);
        assertThat(failure.message()).contains(text);
    }

    private static Failure failure(Runnable work) {
        return SparkErrors.translate(catchThrowable(work::run)).failure();
    }
}
