package io.lakeviews.catalog.statements;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Lexer;

/** Finds the end of a block comment. As a recursive rule of the grammar, that takes quadratic time. */
final class Comments {
    private Comments() {}

    /** The lexer stands after the opening. Comments nest; where they do not balance, the first closing counts. */
    static void skip(Lexer lexer) {
        CharStream text = lexer.getInputStream();
        int depth = 1;
        int end = 0;
        for (int ahead = 1; depth > 0 && depth <= Syntax.MAX_NESTING && text.LA(ahead) != CharStream.EOF; ahead++) {
            if (text.LA(ahead) == '/' && text.LA(ahead + 1) == '*' && text.LA(ahead + 2) != '/') {
                depth++;
                ahead++;
            } else if (text.LA(ahead) == '*' && text.LA(ahead + 1) == '/') {
                depth--;
                ahead++;
                end = depth == 0 || end == 0 ? ahead : end;
            }
        }
        if (end == 0 || depth > Syntax.MAX_NESTING) {
            throw Syntax.error(
                    lexer.emit(), "this comment is never closed, or is nested over " + Syntax.MAX_NESTING + " deep");
        }
        for (int i = 0; i < end; i++) {
            lexer.getInterpreter().consume(text);
        }
    }
}
