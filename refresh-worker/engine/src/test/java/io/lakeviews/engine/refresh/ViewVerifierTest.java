package io.lakeviews.engine.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.engine.SparkEngine;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.lake.DeltaLogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewVerifierTest {
    /** Group 1 ties on k, and group 2 does not. */
    private static final String ROWS = "(1, 1, 10), (1, 1, 20), (2, 1, 30), (2, 2, 40)";

    private static final TestLake LAKE = new TestLake();
    private static final AtomicInteger VIEWS = new AtomicInteger();

    /** The view is built from rows in which the first text stood in place of the second. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20), (1, 1, 10 | 10), (1, 1, 20 | CANNOT_VERIFY | SELECT *, sum(x) OVER (PARTITION BY g ORDER BY k ROWS UNBOUNDED PRECEDING) AS s FROM t
            20), (1, 1, 10 | 10), (1, 1, 20 | CANNOT_VERIFY | WITH w AS (SELECT *, lag(x) OVER (PARTITION BY g ORDER BY k) AS p FROM t) SELECT * FROM w WHERE p > 15
            20), (1, 1, 10 | 10), (1, 1, 20 | CANNOT_VERIFY | SELECT g, first(x) AS x FROM t GROUP BY g
            20), (1, 1, 10 | 10), (1, 1, 20 | CANNOT_VERIFY | SELECT x FROM t ORDER BY g LIMIT 1
            21             | 20             | DIFFERENT     | SELECT x, ntile(2) OVER (PARTITION BY g ORDER BY k) AS n FROM t
            31             | 30             | DIFFERENT     | SELECT x FROM (SELECT *, row_number() OVER (PARTITION BY g ORDER BY k) AS n FROM t) WHERE n = 1
            11             | 10             | DIFFERENT     | SELECT lead(x) OVER (ORDER BY x DESC) AS n FROM t
            """)
    void knowsATieFromAWrongRow(String built, String real, Verification.Verdict verdict, String query)
            throws Exception {
        String name = "v" + VIEWS.incrementAndGet();
        TestLake.View view = LAKE.view(name, query.replace("FROM t", "FROM " + values(ROWS.replace(real, built))))
                .with("mlv.spark.sql.shuffle.partitions", "1")
                .with("mlv.spark.sql.adaptive.enabled", "false")
                .with("mlv.spark.sql.codegen.wholeStage", "false")
                .build();
        Path commit = DeltaLogFiles.commit(LAKE.path(name), 0);
        Files.writeString(commit, Files.readString(commit).replace(ROWS.replace(real, built), ROWS));
        // An engine of its own has not read that commit yet.
        Verification found = new SparkEngine(TestSpark.lake(), TestSpark.sessions())
                .verify(ViewRequest.of(view.definition(), Map.of()));

        assertThat(found.verdict()).as(found.message()).isEqualTo(verdict);
        assertThat(found.message()).contains(verdict == Verification.Verdict.DIFFERENT ? "FULL" : "rows that tie");
    }

    private static String values(String rows) {
        return "(SELECT * FROM VALUES " + rows + " v(g, k, x))";
    }
}
