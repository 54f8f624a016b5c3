package io.lakeviews.catalog.statements;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Cuts text into statements, at the semicolons outside strings, names and comments. */
final class Script {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.:-]+)}");

    /** Line and column are where its text starts in the script; both count from 1. */
    record Statement(String text, int line, int column) {}

    private Script() {}

    static List<Statement> split(String script) {
        CharStream text = CharStreams.fromString(script);
        List<Statement> statements = new ArrayList<>();
        ViewSqlLexer lexer = new ViewSqlLexer(text);
        Token first = null;
        int end = 0;
        Token token;
        do {
            token = lexer.nextToken();
            if (token.getType() == ViewSqlLexer.SEMICOLON || token.getType() == Token.EOF) {
                if (first != null) {
                    statements.add(new Statement(
                            text.getText(org.antlr.v4.runtime.misc.Interval.of(first.getStartIndex(), end)),
                            first.getLine(),
                            first.getCharPositionInLine() + 1));
                }
                first = null;
            } else if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                first = first == null ? token : first;
                end = token.getStopIndex();
            }
        } while (token.getType() != Token.EOF);
        return statements;
    }

    static Statement withVariables(Statement statement, Map<String, String> values) {
        return new Statement(
                VARIABLE.matcher(statement.text()).replaceAll(variable -> {
                    String value = values.get(variable.group(1));
                    if (value == null) {
                        throw new LakeviewsException(
                                CommonError.INVALID_REQUEST,
                                "The variable " + variable.group() + " is not set. Give it with --var or SET.");
                    }
                    return Matcher.quoteReplacement(value);
                }),
                statement.line(),
                statement.column());
    }
}
