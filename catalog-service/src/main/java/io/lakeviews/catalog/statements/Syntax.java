package io.lakeviews.catalog.statements;

import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Parses the catalog's own statements, and reads names and texts out of them. */
final class Syntax {
    private static final int PREFIX_TOKENS = 16;
    static final int MAX_NESTING = 200;
    private static final Pattern OURS = Pattern.compile(
            "(?i)((EXPLAIN )?(CREATE (OR REPLACE )?)?|SHOW (CREATE )?|ALTER |DROP |REFRESH )MATERIALIZED .*|(CREATE|DROP) SHORTCUT .*|ALTER (WORKSPACE|LAKEHOUSE) .*|ALTER TABLE \\S+( \\. \\S+)* (UN)?SET TBLPROPERTIES .*|(USE|SET|RESET) .*");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(u[0-9a-fA-F]{4}|.)");

    private Syntax() {}

    /** Empty if the statement is Spark's. */
    static Optional<ViewSqlParser.CommandContext> parse(Script.Statement statement) {
        checkNesting(lexer(statement));
        if (!OURS.matcher(start(statement)).matches()) {
            return Optional.empty();
        }
        CommonTokenStream tokens = new CommonTokenStream(lexer(statement));
        ViewSqlParser parser = new ViewSqlParser(tokens);
        parser.removeErrorListeners();
        parser.addErrorListener(new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> recognizer,
                    Object symbol,
                    int line,
                    int column,
                    String message,
                    RecognitionException cause) {
                Token found = (Token) symbol;
                org.antlr.v4.runtime.misc.IntervalSet expected = cause instanceof NoViableAltException
                        ? Expectations.at(parser, tokens, found)
                        : parser.getExpectedTokens();
                throw error(
                        found,
                        "expected " + describe(expected) + ", but found "
                                + (found.getType() == Token.EOF
                                        ? "the end of the statement"
                                        : "'" + com.google.common.base.Ascii.truncate(found.getText(), 40, "...")
                                                + "'"));
            }
        });
        return Optional.of(parser.statement().command());
    }

    /** Its first words and signs, with one space between and no comments. */
    static String start(Script.Statement statement) {
        return IntStream.rangeClosed(1, PREFIX_TOKENS)
                .mapToObj(new CommonTokenStream(lexer(statement))::LT)
                .map(token -> token.getText().replaceAll("\\s", "_"))
                .collect(joining(" "));
    }

    static LakeviewsException error(Token at, String problem) {
        return new LakeviewsException(
                CommonError.SYNTAX_ERROR,
                "Line " + at.getLine() + ", column " + (at.getCharPositionInLine() + 1) + ": " + problem + ".");
    }

    /** As it was written, with its spaces and comments. */
    static String source(ParserRuleContext part) {
        return part.getStart()
                .getInputStream()
                .getText(Interval.of(
                        part.getStart().getStartIndex(), part.getStop().getStopIndex()));
    }

    static List<String> parts(ViewSqlParser.NameContext name) {
        return name.word().stream().map(Syntax::word).toList();
    }

    static String word(ViewSqlParser.WordContext word) {
        String text = word.getText();
        return word.QUOTED() == null
                ? text
                : text.substring(1, text.length() - 1).replace("``", "`");
    }

    static String string(Token literal) {
        String text = literal.getText();
        if (Character.isLetter(text.charAt(0))) {
            return text.substring(2, text.length() - 1);
        }
        String quote = text.substring(0, 1);
        return Pattern.compile(ESCAPE.pattern() + "|" + quote + quote)
                .matcher(text.substring(1, text.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? quote
                                : switch (escape.group(1)) {
                                    case "n" -> "\n";
                                    case "t" -> "\t";
                                    case "r" -> "\r";
                                    case "0" -> "\0";
                                    default ->
                                        escape.group(1).length() == "u0000".length()
                                                ? Character.toString(Integer.parseInt(
                                                        escape.group(1).substring(1), 16))
                                                : escape.group(1);
                                }));
    }

    static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'";
    }

    static String key(ViewSqlParser.KeyContext key) {
        return key.STRING() == null
                ? String.join(".", parts(key.name()))
                : string(key.STRING().getSymbol());
    }

    static Map<String, String> properties(ViewSqlParser.PropertiesContext list) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (ViewSqlParser.PropertyContext property : list.property()) {
            Token first = property.value().getStart();
            if (properties.put(
                            key(property.key()),
                            first.getType() == ViewSqlLexer.STRING ? string(first) : source(property.value()))
                    != null) {
                throw error(property.getStart(), key(property.key()) + " is given twice");
            }
        }
        return properties;
    }

    private static ViewSqlLexer lexer(Script.Statement statement) {
        ViewSqlLexer lexer = new ViewSqlLexer(CharStreams.fromString(statement.text()));
        lexer.setLine(statement.line());
        lexer.setCharPositionInLine(statement.column() - 1);
        return lexer;
    }

    /** Keeps no tokens, since a statement may have millions. */
    private static void checkNesting(ViewSqlLexer lexer) {
        int depth = 0;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            depth += token.getText().equals("(") ? 1 : token.getText().equals(")") ? -1 : 0;
            if (depth > MAX_NESTING) {
                throw error(token, "brackets are nested over " + MAX_NESTING + " deep. Split the query into views");
            }
        }
    }

    private static String describe(org.antlr.v4.runtime.misc.IntervalSet expected) {
        return expected.contains(ViewSqlLexer.WORD)
                ? expected.contains(ViewSqlLexer.OTHER) ? "more text" : "a name"
                : expected.toList().stream()
                        .map(type -> type == Token.EOF
                                ? "the end of the statement"
                                : type == ViewSqlLexer.STRING
                                        ? "a string"
                                        : ViewSqlLexer.VOCABULARY
                                                .getDisplayName(type)
                                                .replaceAll("'(\\w+)'", "$1"))
                        .collect(joining(" or "));
    }
}
