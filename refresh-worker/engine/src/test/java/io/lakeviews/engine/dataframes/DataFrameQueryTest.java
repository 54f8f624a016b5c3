package io.lakeviews.engine.dataframes;

import static io.lakeviews.engine.TestLake.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.spark.connect.proto.Relation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparkproject.connect.protobuf.TextFormat;

/** Stored plans that no notebook of this release would send. */
class DataFrameQueryTest {
    private static final String READ = "input { read { named_table { unparsed_identifier: 't' } } }";
    private static final TestLake LAKE = new TestLake().execute("CREATE TABLE t AS SELECT id FROM range(3)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sql { query: 'DROP TABLE t' }                                                                  | SYNTAX_ERROR
            sql { query: 'SELECT * FROM csv.`/somewhere`' }                                                | INVALID_NAME
            filter { READ condition { unresolved_function { function_name: 'from_avro' } } }               | STATEMENT_NOT_ALLOWED
            filter { READ condition { common_inline_user_defined_function { scalar_scala_udf {} } } }      | Java or Scala code
            filter { READ condition { common_inline_user_defined_function { python_udf {} } } }            | mlv.python.enabled
            """)
    void staysInTheLake(String plan, String refusal) throws Exception {
        assertThat(failure(LAKE.view("v", stored(TestSpark.sessions().root().version(), plan))::analyze)
                        .toString())
                .contains(refusal);
    }

    @Test
    void worksAfterAnUpgradeOrSaysToDefineItAgain() throws Exception {
        String filter = "filter { READ condition { expression_string { expression: '%s' } } }";

        assertThat(LAKE.view("old", stored("4.0.0", filter.formatted("id > 0")))
                        .build()
                        .rows("id"))
                .containsExactlyInAnyOrder("1", "2");
        assertThat(LAKE.view("gone", stored("4.0.0", filter.formatted("withdrawn(id)")))
                        .fails()
                        .message())
                .contains("Spark 4.0.0", "defines the view again");
    }

    @Test
    void anExportedPlanReadsTheLakehouseThatItIsCreatedIn() throws Exception {
        TestLake other = new TestLake().execute("CREATE TABLE t AS SELECT 7L AS id");
        var view = LAKE.view(
                "named",
                stored(
                        TestSpark.sessions().root().version(),
                        "read { named_table { unparsed_identifier: '" + LAKE.context.resolve("t") + "' } }"));

        String exported = TestSpark.ENGINE
                .portable(ViewRequest.of(view.definition(), Map.of()))
                .query();

        assertThat(other.view("named", exported).build().rows("id")).containsExactly("7");
    }

    @Test
    void aStoredPlanOfFormatTwoReadsByItsSpellings() {
        String sample = """
            {"format":2,"spark":"4.1.2","plan":"EgsKCQoHZGV2LnMudA==","functions":[],"renamed":{},"spellings":{"dev.s.t":["t"]}}""";

        var view =
                LAKE.view("sample", "DATAFRAME '" + Base64.getEncoder().encodeToString(sample.getBytes(UTF_8)) + "'");

        assertThat(view.build().rows("id")).containsExactlyInAnyOrder("0", "1", "2");
    }

    private static String stored(String spark, String plan) throws Exception {
        byte[] relation =
                TextFormat.parse(plan.replace("READ", READ), Relation.class).toByteArray();
        return new DataFrameQuery(1, spark, Base64.getEncoder().encodeToString(relation), List.of(), Map.of(), null)
                .text();
    }
}
