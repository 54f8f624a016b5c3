package io.lakeviews.engine.statements;

import static io.lakeviews.engine.TestLake.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.engine.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.BlockId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamedResultsTest {
    private static final TestLake LAKE = new TestLake();

    private static class Taken implements ResultSink {
        final List<List<Object>> rows = new ArrayList<>();
        List<Column> columns;
        int largestBatch;
        boolean whole;

        @Override
        public void begin(List<Column> given) {
            columns = given;
        }

        @Override
        public void rows(List<List<Object>> batch) {
            rows.addAll(batch);
            largestBatch = Math.max(largestBatch, Json.write(batch).length());
        }

        @Override
        public void end() {
            whole = true;
        }

        Taken from(String sql) {
            TestSpark.ENGINE.stream(new SqlRequest("", LAKE.context, Map.of(), sql, 1), this);
            return this;
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, repeat('x', 20) FROM range(0, 25000, 1, 5) ORDER BY id DESC",
                "SELECT 0.1F, 1e300, double('NaN'), 1.50, true, NULL, X'0A', DATE'2026-01-02', array('a\\n\"'), 9007199254740993",
                "SELECT id FROM range(5) WHERE id < 0",
                "DESCRIBE FUNCTION abs",
                "SHOW SCHEMAS",
                "CREATE OR REPLACE TEMP VIEW x AS SELECT 1"
            })
    void givesTheSameAsOneReplyInSmallPieces(String sql) {
        Taken taken = new Taken().from(sql);

        assertThat(taken.columns).isEqualTo(LAKE.sql(sql).columns());
        assertThat(Json.write(taken.rows)).isEqualTo(Json.write(LAKE.sql(sql).rows()));
        assertThat(taken.largestBatch).isLessThan(70_000);
        assertThat(taken.whole).isTrue();
    }

    @Test
    void aQueryThatFailsMidwayIsNotWhole() {
        Taken taken = new Taken();
        int partitions = TestSpark.sessions().root().sparkContext().defaultParallelism() + 1;

        assertThat(failure(() -> taken.from("SELECT 1 / (id - %d) FROM range(0, %d, 1, %2$d)"
                                .formatted(partitions - 1, partitions)))
                        .code())
                .isEqualTo("INVALID_DATA");
        assertThat(taken.rows).isNotEmpty();
        assertThat(taken.whole).isFalse();
    }

    @Test
    void aReaderThatLeavesStopsTheQueryAndFreesItsDisk() {
        List<BlockId> before = blocks();
        Taken leaving = new Taken() {
            @Override
            public void rows(List<List<Object>> batch) {
                assertThat(blocks()).anyMatch(block -> !before.contains(block));
                throw new LakeviewsException(CommonError.CANCELLED, "Gone");
            }
        };

        assertThat(failure(() -> leaving.from("SELECT * FROM range(0, 200000000, 1, 10000)"))
                        .code())
                .isEqualTo("CANCELLED");
        await().until(() -> before.containsAll(blocks()));
    }

    private static List<BlockId> blocks() {
        return Scala.list(SparkEnv.get().blockManager().getMatchingBlockIds(BlockId::isRDD));
    }
}
