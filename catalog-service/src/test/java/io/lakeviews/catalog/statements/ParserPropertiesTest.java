package io.lakeviews.catalog.statements;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.ViewDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded properties of the parsers. {@code -Dfuzz.cases} and {@code -Dfuzz.seed} make it a longer fuzz run. */
class ParserPropertiesTest {
    private static final int CASES = Integer.getInteger("fuzz.cases", 2000);
    private static final List<String> PIECES = List.of(
            "'", "\"", "`", "\\", ";", "--", "/*", "*/", "\n", "\r", " ", "(", ")", ",", ".", "=", "${", "}", "$", "r'",
            "\\u00", "\\u", "\0", "é", "😀", "a", "B", "1", "AS", "DROP");
    private static final List<String> STATEMENTS = List.of(
            "CREATE OR REPLACE MATERIALIZED LAKE VIEW a.b (CONSTRAINT c CHECK (x > 0) ON MISMATCH DROP, CONSTRAINT n ROW COUNT BETWEEN 1 AND 2.5) PARTITIONED BY (x) COMMENT 'c' TBLPROPERTIES (mlv.target_lag = '1 minute') AS SELECT 1",
            "CREATE MATERIALIZED LAKE VIEW f (REFRESH_HINT h UNIQUE (a)) USING OneLake_Files OPTIONS (format csv, 'path' = r'Files/x')",
            "ALTER MATERIALIZED LAKE VIEW `a b` RENAME TO c; SET x = ${y}");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @Test
    void anyTextStaysTextThroughShowCreate() {
        for (int i = 0; i < CASES; i++) {
            String text = text();
            String rule = "r" + text;
            ViewDefinition view = new ViewDefinition(
                    "id",
                    TableName.parse("v"),
                    NameContext.DEFAULT,
                    "SELECT 1",
                    "",
                    null,
                    List.of(new Constraint(rule.replace("${", ""), "true", Constraint.Action.DROP)),
                    List.of(),
                    List.of(),
                    List.of(),
                    text,
                    Map.of("key" + text, text));

            List<Script.Statement> statements = Script.split(Definitions.statement(view));

            assertThat(statements).as(text).hasSize(1);
            assertThat(read(Script.withVariables(statements.get(0), Map.of())).orElseThrow())
                    .usingRecursiveComparison()
                    .ignoringFields("id", "queryDigest")
                    .isEqualTo(view);
        }
    }

    @Test
    void aNameIsRefusedOrStaysOneFolder() {
        for (int i = 0; i < CASES; i++) {
            String part = text() + (random.nextInt(9) == 0 ? "/.." : "");
            if (Identifiers.isValid(part)) {
                TableName name = NameContext.DEFAULT.resolve(List.of(part));
                assertThat(TableName.parse(name.toString())).isEqualTo(name);
                assertThat(name.table()).doesNotContain("/", "\\", "\0").doesNotStartWith(".");
            } else {
                assertThatThrownBy(() -> NameContext.DEFAULT.resolve(List.of(part)))
                        .isInstanceOf(LakeviewsException.class);
            }
        }
    }

    @Test
    void aDamagedStatementIsReadOrRefusedWithACode() {
        int refused = 0;
        for (int i = 0; i < CASES; i++) {
            StringBuilder sql = new StringBuilder(STATEMENTS.get(random.nextInt(STATEMENTS.size())));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(sql.length());
                sql.replace(at, at + random.nextInt(6), text());
            }
            Throwable failure = catchThrowable(() -> Script.split(sql.toString())
                    .forEach(statement -> read(Script.withVariables(statement, Map.of("y", "1")))));
            if (failure != null) {
                assertThat(failure).as("%s", sql).isInstanceOf(LakeviewsException.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(CASES / 10, CASES * 9 / 10);
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> read(new Script.Statement("SELECT " + "(".repeat(201) + "1" + ")".repeat(201), 1, 1)))
                .hasMessageContaining("nested over 200");
    }

    @Test
    void commentsNestAndMustBeClosed() {
        assertThat(Script.split("/* a /* ; */ ;\n */ x; /* in/*.csv */ y /* */"))
                .extracting(statement -> statement.line() + statement.text().substring(0, 1))
                .startsWith("2x", "2y");
        assertThatThrownBy(() -> Script.split("x; " + "/* ".repeat(1_000_000)))
                .hasMessageContaining("column 4: this comment is never closed");
    }

    private static Optional<ViewDefinition> read(Script.Statement statement) {
        return Syntax.parse(statement)
                .filter(ViewSqlParser.CreateViewContext.class::isInstance)
                .map(create -> Definitions.of((ViewSqlParser.CreateViewContext) create, NameContext.DEFAULT));
    }

    private String text() {
        return random.ints(random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
