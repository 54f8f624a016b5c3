package io.lakeviews.engine.statements;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.TestSpark;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The view lies in the lakehouse dev, and was created while the first column's was in use. */
class PortableViewTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dev  | SELECT * FROM t JOIN S.u JOIN other.s.w                     | SELECT * FROM t JOIN S.u JOIN other.s.w
            dev  | SELECT '😀 dev.s.t' FROM DEV.s.t x, `default`.dev.s.`a b`    | SELECT '😀 dev.s.t' FROM s.t x, s.`a b`
            dev  | SELECT dev.s.t.a.b + 1, default.dev.s.t.* FROM dev.s.t      | SELECT s.t.a.b + 1, s.t.* FROM s.t
            dev  | WITH t AS (SELECT 1 FROM dev.dbo.t) SELECT (SELECT 1 FROM dev.s.u) FROM t, t b | WITH t AS (SELECT 1 FROM dbo.t) SELECT (SELECT 1 FROM s.u) FROM t, t b
            main | SELECT * FROM t JOIN dev.s.u JOIN other.s.w                 | SELECT * FROM default.main.dbo.t JOIN s.u JOIN other.s.w
            """)
    void namesOnlyOtherLakehouses(String inUse, String query, String expected) {
        assertThat(portable(inUse, query, null).query()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            dev,  Files/in/, Files/in/
            dev,  abfss://default@onelake.dfs.fabric.microsoft.com/Dev.Lakehouse/Files/in/, Files/in/
            main, Files/in/, abfss://default@onelake.dfs.fabric.microsoft.com/main.Lakehouse/Files/in/
            """)
    void soDoesAFolder(String inUse, String path, String expected) {
        assertThat(portable(inUse, null, Map.of("path", path)).fileOptions()).containsEntry("path", expected);
    }

    private static ViewDefinition portable(String inUse, String query, Map<String, String> options) {
        ViewDefinition portable = TestSpark.ENGINE.portable(ViewRequest.of(
                ViewDefinition.of("id", TableName.parse("dev.s.v"), null)
                        .withSource(NameContext.of(null, inUse, null), query, options),
                Map.of()));
        assertThat(portable.context()).isEqualTo(NameContext.of(null, "dev", null));
        return portable;
    }
}
