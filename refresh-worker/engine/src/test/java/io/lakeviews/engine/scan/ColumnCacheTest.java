package io.lakeviews.engine.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnCacheTest {
    private static final int ROWS = 50_000;
    private static final String EVERY_TYPE = """
            SELECT id, id % 2 AS side, IF(id % 11 = 0, NULL, id * 7919 % 50021) AS spread,
              IF(id % 13 = 0, NULL, concat('é', id % 30000)) AS text, IF(id % 5 = 0, '', 'same') AS word,
              CAST(NULL AS STRING) AS nothing,
              element_at(array(-9223372036854775808L, 9223372036854775807L, id), CAST(id % 3 + 1 AS INT)) AS extreme,
              CAST(id % 256 - 128 AS TINYINT) AS tiny, CAST(id - 25000 AS SMALLINT) AS small,
              CAST(id / -8 AS DECIMAL(9,3)) AS narrow, CAST(id AS DECIMAL(18,2)) * -1 / 4 AS wide,
              element_at(array(DOUBLE('NaN'), DOUBLE('-0.0'), id / 3), CAST(id % 3 + 1 AS INT)) AS exact,
              CAST(id / -3 AS FLOAT) AS rough, nullif(id % 3, 2) = 0 AS flag,
              date_add(DATE'1500-01-01', CAST(id * 9 AS INT)) AS day, timestamp_micros(id * 1000003) AS instant
            FROM range(0, 50000, 1, 1)""";

    @ParameterizedTest
    @ValueSource(strings = {"id", "text"})
    void givesTheRowsThatTheFilesHold(String key) {
        TestLake lake = new TestLake(TestSpark.CACHING)
                .execute(
                        "CREATE TABLE big PARTITIONED BY (side) TBLPROPERTIES (delta.enableDeletionVectors = true,"
                                + " delta.columnMapping.mode = 'name') AS " + EVERY_TYPE,
                        "DELETE FROM big WHERE id % 97 = 0",
                        "CREATE TABLE wanted AS SELECT " + key + " AS k FROM big WHERE id = 1");
        TestLake.View view = lake.view("v", "SELECT big.* FROM wanted JOIN big ON k <=> " + key)
                .build();
        String more = "INSERT INTO wanted SELECT " + key + " FROM big WHERE id % 4096 IN (0, 1, 4095) OR id = 49999";

        lake.execute(more);
        assertThat(view.refresh(Reason.SOURCE_CHANGED).counts().rowsRead()).isGreaterThan(ROWS);
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            lake.execute("INSERT INTO wanted SELECT " + key + " FROM big WHERE id IN (2, 3)");
            return view.refresh(Reason.SOURCE_CHANGED).counts().rowsRead() < 100;
        });

        lake.execute("DELETE FROM big WHERE id % 4096 = 1", "UPDATE big SET word = 'new' WHERE id = 4095", more);
        assertThat(view.refreshAndCompare(Reason.SOURCE_CHANGED).counts().rowsRead())
                .isLessThan(ROWS / 2);
    }

    @Test
    void readsTheFilesOfColumnsThatItCannotHold() {
        TestLake lake = new TestLake(TestSpark.CACHING)
                .execute(
                        "CREATE TABLE big AS SELECT id, array(id) AS nested FROM range(0, 5000, 1, 1)",
                        "CREATE TABLE wanted AS SELECT 1L AS k");
        TestLake.View view =
                lake.view("v", "SELECT big.* FROM wanted JOIN big ON k = id").build();
        for (int round = 0; round < 3; round++) {
            lake.execute("INSERT INTO wanted VALUES (2), (4000)");
            assertThat(view.refreshAndCompare(Reason.SOURCE_CHANGED).counts().rowsRead())
                    .isEqualTo(5002);
        }
    }
}
