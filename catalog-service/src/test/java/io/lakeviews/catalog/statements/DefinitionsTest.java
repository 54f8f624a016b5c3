package io.lakeviews.catalog.statements;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.RefreshHint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.contracts.views.ViewDefinition;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
    private static final String AWKWARD = "a '\"`\\;$(){}\n\t-/*,=é";

    @Test
    void theTextOfADefinitionRecreatesIt() {
        Random random = new Random(1);
        Supplier<String> text = () -> "x"
                + random.ints(8, 0, AWKWARD.length())
                        .mapToObj(i -> AWKWARD.substring(i, i + 1))
                        .collect(joining());
        for (int i = 0; i < 300; i++) {
            ViewDefinition view = new ViewDefinition(
                    "",
                    TableName.parse("s.`my.view`"),
                    NameContext.DEFAULT,
                    "SELECT ';' /* ; */ AS x",
                    "",
                    i % 2 == 0 ? null : Map.of("path", text.get()),
                    List.of(new Constraint("a rule", "f(x, ')') > (1)", Constraint.Action.WARN)),
                    List.of(
                            new ViewCheck("u", ViewCheck.Kind.UNIQUE, List.of("x", "y"), 0, BigDecimal.ZERO),
                            new ViewCheck("r", ViewCheck.Kind.ROW_COUNT, List.of(), 1, BigDecimal.TEN),
                            new ViewCheck("s", ViewCheck.Kind.VIOLATIONS, List.of(), 0, new BigDecimal("0.5"))),
                    List.of(new RefreshHint("h", List.of("x y"))),
                    List.of("as`"),
                    text.get(),
                    Map.of(text.get(), text.get()));
            List<Script.Statement> statements = Script.split(Definitions.statement(view));
            assertThat(statements).hasSize(1);
            var create =
                    (ViewSqlParser.CreateViewContext) Syntax.parse(Script.withVariables(statements.get(0), Map.of()))
                            .orElseThrow();
            assertThat(Definitions.of(create, NameContext.DEFAULT))
                    .usingRecursiveComparison()
                    .ignoringFields("id", "queryDigest")
                    .isEqualTo(view);
        }
    }

    @Test
    void aDamagedStatementGetsAnErrorWithItsPlace() {
        String valid =
                "CREATE MATERIALIZED LAKE VIEW v (CONSTRAINT c CHECK (a > 0) ON MISMATCH DROP) PARTITIONED BY (a) COMMENT 'c' TBLPROPERTIES (k = v) AS SELECT 1";
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 500; i++) {
            int at = "CREATE MATERIALIZED ".length() + random.nextInt(110);
            String damaged = valid.substring(0, at)
                    + AWKWARD.charAt(random.nextInt(AWKWARD.length()))
                    + valid.substring(at + random.nextInt(6));
            Throwable thrown = catchThrowable(() -> Syntax.parse(new Script.Statement(damaged, 1, 1)));
            if (thrown != null) {
                assertThat(thrown)
                        .as(damaged)
                        .isInstanceOf(LakeviewsException.class)
                        .hasMessageMatching("(?s)Line \\d+, column \\d+: expected \\S.*");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(200);
    }

    @Test
    void aViewMayBeNamedByAnyWord() {
        assertThat(Stream.of(
                        "SHOW MATERIALIZED LAKE VIEWS FROM default.main.`a b`",
                        "REFRESH MATERIALIZED LAKE VIEW full FULL",
                        "DROP MATERIALIZED LAKE VIEW IF EXISTS comment",
                        "USE lakehouse"))
                .allMatch(sql -> Syntax.parse(new Script.Statement(sql, 1, 1)).isPresent());
    }
}
