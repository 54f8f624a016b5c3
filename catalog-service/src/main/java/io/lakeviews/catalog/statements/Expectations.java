package io.lakeviews.catalog.statements;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Finds what could stand where the parser gave up while still choosing between statements. */
final class Expectations {
    private Expectations() {}

    /** Tries each kind of token in that place, and keeps those with which the parser gets further. */
    static IntervalSet at(Parser failed, CommonTokenStream tokens, Token found) {
        IntervalSet expected = new IntervalSet();
        for (int type = 1; type <= failed.getVocabulary().getMaxTokenType(); type++) {
            List<Token> trial = new ArrayList<>();
            tokens.getTokens().subList(0, found.getTokenIndex()).forEach(token -> trial.add(new CommonToken(token)));
            Token candidate = new CommonToken(type, "");
            trial.add(candidate);
            ViewSqlParser parser = new ViewSqlParser(new CommonTokenStream(new ListTokenSource(trial)));
            parser.removeErrorListeners();
            parser.setErrorHandler(new BailErrorStrategy());
            try {
                parser.statement();
                expected.add(type);
            } catch (ParseCancellationException e) {
                if (e.getCause() instanceof RecognitionException stop
                        && stop.getOffendingToken().getType() == Token.EOF) {
                    expected.add(type);
                }
            }
        }
        return expected;
    }
}
