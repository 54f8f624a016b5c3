package io.lakeviews.engine.files;

import static io.lakeviews.contracts.refresh.Reason.FIRST_BUILD;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.KernelReader;
import io.lakeviews.engine.TestLake;
import io.lakeviews.engine.TestSpark;
import io.lakeviews.lake.Disk;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people and other systems save them. */
class FileContentsTest {
    private static final String CLEAN =
            "id,name,price,day\n1,Zo\u00eb,1.5,2026-01-02\n2,\"say \"\"hi\"\"\",,2026-01-03\n";

    private final TestLake lake = new TestLake();

    static Stream<String> sameAsClean() {
        return Stream.of(
                CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replaceFirst("\n", "\r\n"),
                CLEAN.replace(',', ';'),
                CLEAN.replace(',', '\t'),
                "\uFEFF" + CLEAN,
                CLEAN.strip(),
                CLEAN.replace("2026-01-02", "2026/01/02").replace("2026-01-03", "3 JAN 2026"),
                "\n" + CLEAN.replace("\n", "\n\n") + ",,,\n",
                CLEAN.replace("\n", ",,\n"),
                CLEAN.replace("id,name", " ID , Name"),
                CLEAN + "id,name,price,day\n",
                CLEAN.replace(",,", ",\"\","));
    }

    @ParameterizedTest
    @MethodSource
    void sameAsClean(String content) {
        lake.file("Files/v/a.csv", content);
        var view = lake.fileView("v", "SELECT id + 0 AS id, name, price, day", "header", "true")
                .build();
        assertThat(KernelReader.rows(lake.path(view.name)).toString())
                .isEqualTo("[[1, Zo\u00eb, 1.5, 2026-01-02], [2, say \"hi\", null, 2026-01-03]]");
    }

    static Stream<Arguments> namesTheCause() {
        return Stream.of(
                Arguments.of(CLEAN, "Windows-1252", "line 2.*encoding"),
                Arguments.of(CLEAN, "UTF-16", "encoding"),
                Arguments.of("a,b\n1,2\n", "UTF-16LE", "encoding"),
                Arguments.of("Sales report\n\n" + CLEAN, "UTF-8", "line 1.*title"),
                Arguments.of("Sales;;;\n" + CLEAN.replace(',', ';'), "UTF-8", "title"),
                Arguments.of("Sales\n" + CLEAN.replace(',', ';'), "UTF-8", "title"),
                Arguments.of(CLEAN + "3,x\n", "UTF-8", "line 4.*2 fields"),
                Arguments.of(CLEAN + "3,x,1,\"open\n4,y,2,2026-01-04\n", "UTF-8", "line 4.*never closed"),
                Arguments.of(CLEAN + "Total,,1.5,\n", "UTF-8", "line 4.*total row"),
                Arguments.of("a,A\n1,2\n", "UTF-8", "twice"));
    }

    @ParameterizedTest
    @MethodSource
    void namesTheCause(String content, String charset, String cause) {
        lake.file("Files/v/a.csv", content.getBytes(Charset.forName(charset)));
        assertThat(lake.fileView("v", null, "header", "true").fails().message())
                .startsWith("Files/v/a.csv")
                .containsPattern(cause);
    }

    @Test
    void noticesAHeaderThatWasNotDeclared() {
        lake.file("Files/v/a.csv", CLEAN);
        assertThat(lake.fileView("v", null).fails().message()).contains("header");
    }

    @Test
    void keepsAmbiguousValuesAsWrittenUnlessPinned() {
        lake.file(
                "Files/v/a.csv",
                "zip;phone;id;day;amount;at\n007;+4420;1234567890123456789012345;03/04/2026;1.234,50;2026-01-02 03:04:05\n");
        var view = lake.fileView("v", "SELECT * EXCEPT (__filepath__)", "header", "true");
        assertThat(view.refresh(FIRST_BUILD).message()).contains("zip, phone, id, day, amount.");
        assertThat(view.rows("*, typeof(at)"))
                .containsExactly(
                        "007,+4420,1234567890123456789012345,03/04/2026,1.234,50,2026-01-02 03:04:05,timestamp");
        view.options.put("schema", "zip INT");
        view.refresh(Reason.DEFINITION_CHANGED);
        assertThat(view.rows("zip")).containsExactly("7");
    }

    @Test
    void loadsCsvSpectrum() throws Exception {
        Path spectrum = TestSpark.shared("csv-spectrum");
        for (Path csv : Disk.children(spectrum.resolve("csvs"))) {
            String name = csv.getFileName().toString().replace(".csv", "");
            lake.file("Files/" + name + ".csv", Files.readAllBytes(csv));
            lake.fileView(
                            name,
                            "SELECT * EXCEPT (__filepath__)",
                            "path",
                            "Files/" + name + ".csv",
                            "header",
                            "true",
                            "inferSchema",
                            "false")
                    .build();
            SqlResult loaded = lake.sql("SELECT * FROM " + name);
            // An empty field is NULL.
            var rows = loaded.rows().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .boxed()
                            .collect(Collectors.toMap(
                                    i -> loaded.columns().get(i).name(), i -> requireNonNullElse(row.get(i), ""))))
                    .toList();
            assertThat(Json.read(Json.write(rows), JsonNode.class))
                    .as(name)
                    .isEqualTo(Json.read(Files.readString(spectrum.resolve("json/" + name + ".json")), JsonNode.class));
        }
    }

    @Test
    void loadsParquetOfOtherWriters() throws Exception {
        SparkSession spark = TestSpark.sessions().root();
        for (Path file : Disk.children(TestSpark.shared("parquet-testing")).stream()
                .filter(path -> path.toString().endsWith(".parquet"))
                .toList()) {
            String name = file.getFileName().toString().replaceFirst("\\..*", "");
            lake.file("Files/" + name + "/data.parquet", Files.readAllBytes(file));
            lake.fileView(name, "SELECT * EXCEPT (__filepath__)", "format", "parquet")
                    .build();
            Dataset<Row> loaded =
                    spark.read().format("delta").load(lake.path(name).toString());
            Path csv = file.resolveSibling(name + "_expect.csv");
            Dataset<Row> expected = Files.exists(csv)
                    ? spark.read()
                            .schema(loaded.schema())
                            .option("header", true)
                            .csv(csv.toString())
                    : spark.read().parquet(file.toString());
            assertThat(loaded.toJSON().collectAsList())
                    .as(name)
                    .isNotEmpty()
                    .isEqualTo(expected.toJSON().collectAsList());
        }
    }
}
