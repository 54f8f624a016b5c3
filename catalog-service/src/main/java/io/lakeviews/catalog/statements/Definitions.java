package io.lakeviews.catalog.statements;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.RefreshHint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.contracts.views.ViewProperties;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Between a view's definition and the statement that creates it. */
public final class Definitions {
    private Definitions() {}

    static ViewDefinition of(ViewSqlParser.CreateViewContext create, NameContext context) {
        List<Constraint> constraints = new ArrayList<>();
        List<ViewCheck> checks = new ArrayList<>();
        List<RefreshHint> hints = new ArrayList<>();
        for (ViewSqlParser.RulesContext rules : create.getRuleContexts(ViewSqlParser.RulesContext.class)) {
            for (ViewSqlParser.ConstraintContext rule : rules.getRuleContexts(ViewSqlParser.ConstraintContext.class)) {
                String name = Syntax.word(rule.word());
                if (constraints.stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
                    throw Syntax.error(rule.getStart(), "two constraints are named " + name);
                }
                constraints.add(new Constraint(
                        name,
                        Syntax.source(rule.condition),
                        rule.action == null
                                ? Constraint.Action.FAIL
                                : Constraint.Action.valueOf(
                                        rule.action.getText().toUpperCase(Locale.ROOT))));
            }
            rules.viewRule().forEach(rule -> check(rule).ifPresent(checks::add));
            rules.getRuleContexts(ViewSqlParser.HintContext.class)
                    .forEach(hint -> hints.add(new RefreshHint(Syntax.word(hint.word()), words(hint.columns()))));
        }
        Optional<ViewSqlParser.UsingContext> using = once(create, ViewSqlParser.UsingContext.class)
                .filter(clause -> !Syntax.word(clause.word()).equalsIgnoreCase("delta"));
        Optional<Map<String, String>> options = once(create, ViewSqlParser.FileOptionsContext.class)
                .map(clause -> new TreeMap<>(Syntax.properties(clause.properties())));
        if (using.isPresent() != options.isPresent()
                || using.filter(clause -> !Syntax.word(clause.word()).equalsIgnoreCase("OneLake_Files"))
                        .isPresent()) {
            throw Syntax.error(
                    using.map(ParserRuleContext::getStart).orElse(create.getStart()),
                    "expected USING OneLake_Files together with OPTIONS (...)");
        }
        if (create.query == null && using.isEmpty()) {
            throw Syntax.error(create.getStop(), "expected AS and a query after this");
        }
        String query = create.query == null ? null : Syntax.source(create.query);
        return new ViewDefinition(
                UUID.randomUUID().toString(),
                context.resolve(Syntax.parts(create.name())),
                context,
                query,
                digest(query, options.orElse(null)),
                options.orElse(null),
                constraints,
                checks,
                hints,
                once(create, ViewSqlParser.PartitioningContext.class)
                        .map(clause -> words(clause.columns()))
                        .orElse(List.of()),
                once(create, ViewSqlParser.CommentContext.class)
                        .map(clause -> Syntax.string(clause.STRING().getSymbol()))
                        .orElse(null),
                PropertyRules.checked(once(create, ViewSqlParser.TablePropertiesContext.class)
                        .map(clause -> Syntax.properties(clause.properties()))
                        .orElse(Map.of())));
    }

    /** The new definition in the place of an old one. If they read the same, the stored rows stay valid. */
    static ViewDefinition replacing(ViewDefinition old, ViewDefinition fresh) {
        boolean same = digest(old.query(), old.fileOptions()).equals(fresh.queryDigest());
        return new ViewDefinition(
                old.id(),
                fresh.name(),
                fresh.context(),
                fresh.query(),
                same ? old.queryDigest() : fresh.queryDigest(),
                fresh.fileOptions(),
                fresh.constraints(),
                fresh.checks(),
                fresh.hints(),
                fresh.partitionColumns(),
                fresh.comment(),
                fresh.properties());
    }

    /** Whether going from one to the other needs no rebuild, as far as the definitions tell. */
    static boolean giveSameRows(ViewDefinition one, ViewDefinition other) {
        Function<ViewDefinition, List<Object>> meaning = view -> List.of(
                view.queryDigest(),
                view.constraints(),
                view.checks(),
                view.hints(),
                view.partitionColumns(),
                affectingRows(view.properties()));
        return meaning.apply(one).equals(meaning.apply(other));
    }

    static Map<String, String> affectingRows(Map<String, String> properties) {
        return com.google.common.collect.Maps.filterKeys(
                properties,
                key -> key.startsWith(ViewProperties.SPARK_PREFIX) || key.equals(ViewProperties.STAMP_COLUMNS));
    }

    /** Text that recreates the view, when it is run in the default context. */
    public static String statement(ViewDefinition view) {
        return (view.context().equals(NameContext.DEFAULT) ? "" : "USE " + view.context() + ";\n")
                + create(view, view.name().toString());
    }

    /** Text that creates the view in the lakehouse in use. Its query must be written for that. */
    static String anywhere(ViewDefinition view) {
        String schema = Identifiers.quoted(view.name().schema());
        String inUse = Identifiers.quoted(view.context().schema());
        return Stream.of(schema, inUse)
                        .distinct()
                        .filter(name -> !name.equals(NameContext.DEFAULT.schema()))
                        .map(name -> "CREATE SCHEMA IF NOT EXISTS " + name + ";\n")
                        .collect(joining())
                + "USE SCHEMA " + inUse + ";\n"
                + create(view, schema + "." + Identifiers.quoted(view.name().table())) + ";";
    }

    /** Text that gives the lakehouse in use these properties. */
    static String defaults(Map<String, String> properties) {
        return pairs(properties)
                .map(pair -> "\n  " + pair)
                .collect(joining(",", "ALTER LAKEHOUSE SET PROPERTIES (", "\n);"));
    }

    /** Whether the query and the folder read the same, and in the same schema. */
    static boolean readAlike(ViewDefinition one, ViewDefinition other) {
        return one.context().equals(other.context())
                && digest(one.query(), one.fileOptions()).equals(digest(other.query(), other.fileOptions()));
    }

    /** The definition, with the query and the folder as the other one writes them. */
    static ViewDefinition writtenAs(ViewDefinition other, ViewDefinition view) {
        return view.withSource(other.context(), other.query(), other.fileOptions())
                .withDigest(digest(other.query(), other.fileOptions()));
    }

    private static String create(ViewDefinition view, String name) {
        List<String> lines = new ArrayList<>();
        lines.add("CREATE OR REPLACE MATERIALIZED LAKE VIEW " + name);
        list(
                lines,
                "",
                view.constraints().stream()
                        .map(rule -> "CONSTRAINT " + Identifiers.quoted(rule.name()) + " CHECK (" + rule.condition()
                                + ") ON MISMATCH " + rule.action()));
        list(
                lines,
                "",
                view.checks().stream()
                        .map(check -> "CONSTRAINT " + Identifiers.quoted(check.name())
                                + switch (check.kind()) {
                                    case UNIQUE -> " UNIQUE " + columns(check.columns());
                                    case ROW_COUNT ->
                                        " ROW COUNT BETWEEN " + check.least() + " AND "
                                                + check.most().toPlainString();
                                    case VIOLATIONS ->
                                        " VIOLATIONS AT MOST " + check.most().toPlainString() + " PERCENT";
                                }));
        list(
                lines,
                "",
                view.hints().stream()
                        .map(hint -> "REFRESH_HINT " + Identifiers.quoted(hint.name()) + " UNIQUE "
                                + columns(hint.columns())));
        list(lines, "USING OneLake_Files\nOPTIONS ", pairs(requireNonNullElse(view.fileOptions(), Map.of())));
        if (!view.partitionColumns().isEmpty()) {
            lines.add("PARTITIONED BY " + columns(view.partitionColumns()));
        }
        Optional.ofNullable(view.comment()).ifPresent(comment -> lines.add("COMMENT " + Syntax.literal(comment)));
        list(lines, "TBLPROPERTIES ", pairs(view.properties()));
        Optional.ofNullable(view.query()).ifPresent(query -> lines.add("AS " + query));
        return String.join("\n", lines);
    }

    private static Optional<ViewCheck> check(ViewSqlParser.ViewRuleContext rule) {
        if (rule instanceof ViewSqlParser.UniqueContext unique) {
            return Optional.of(new ViewCheck(
                    Syntax.word(unique.word()), ViewCheck.Kind.UNIQUE, words(unique.columns()), 0, BigDecimal.ZERO));
        }
        if (rule instanceof ViewSqlParser.RowCountContext count) {
            return Optional.of(new ViewCheck(
                    Syntax.word(count.word()),
                    ViewCheck.Kind.ROW_COUNT,
                    List.of(),
                    number(count.least).longValue(),
                    number(count.most)));
        }
        return rule instanceof ViewSqlParser.ToleranceContext share
                ? Optional.of(new ViewCheck(
                        Syntax.word(share.word()), ViewCheck.Kind.VIOLATIONS, List.of(), 0, number(share.number())))
                : Optional.empty();
    }

    private static BigDecimal number(ViewSqlParser.NumberContext number) {
        if (!number.getText().matches("\\d{1,18}(\\.\\d{1,18})?")) {
            throw Syntax.error(number.getStart(), "expected a number");
        }
        return new BigDecimal(number.getText());
    }

    /** Spacing and comments do not count. */
    private static String digest(@Nullable String query, @Nullable Map<String, String> options) {
        List<String> tokens = new ViewSqlLexer(CharStreams.fromString(requireNonNullElse(query, "")))
                .getAllTokens().stream()
                        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                        .map(Token::getText)
                        .toList();
        return com.google.common.hash.Hashing.sha256()
                .hashString(
                        Json.write(List.of(
                                tokens, new TreeMap<>(requireNonNullElse(options, Map.<String, String>of())))),
                        UTF_8)
                .toString();
    }

    private static <T extends ParserRuleContext> Optional<T> once(
            ViewSqlParser.CreateViewContext create, Class<T> clause) {
        List<T> found = create.getRuleContexts(clause);
        if (found.size() > 1) {
            throw Syntax.error(found.get(1).getStart(), found.get(1).getStart().getText() + " is given twice");
        }
        return found.stream().findFirst();
    }

    private static List<String> words(ViewSqlParser.ColumnsContext columns) {
        return columns.word().stream().map(Syntax::word).toList();
    }

    private static String columns(List<String> names) {
        return names.stream().map(Identifiers::quoted).collect(joining(", ", "(", ")"));
    }

    private static Stream<String> pairs(Map<String, String> properties) {
        return new TreeMap<>(properties)
                .entrySet().stream()
                        .map(property ->
                                Syntax.literal(property.getKey()) + " = " + Syntax.literal(property.getValue()));
    }

    private static void list(List<String> lines, String keyword, Stream<String> items) {
        items.reduce((some, more) -> some + ",\n  " + more)
                .ifPresent(all -> lines.add(keyword + "(\n  " + all + "\n)"));
    }
}
