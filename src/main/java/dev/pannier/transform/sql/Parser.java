package dev.pannier.transform.sql;

import dev.pannier.rows.ConfigurationException;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import org.jspecify.annotations.Nullable;

/** Calls JSqlParser's grammar directly, since its usual entry points start a thread and accept trailing text. */
final class Parser {
    /** Quoted text and comments, which are left alone, and then what the grammar would take in a surprising way. */
    private static final Pattern SURPRISES = Pattern.compile(
            "('[^']*'|\"[^\"]*\"|`[^`]*`|--[^\\n]*|/\\*(?s:.*?)\\*/)|//|\\n(?=\\r?\\n)|\\p{Zs}|(?iU)\\b(key|number|final|sample|output)\\b");

    /** One rule of the grammar. */
    @FunctionalInterface
    interface Rule<T> {
        T parse(CCJSqlParser parser) throws ParseException;
    }

    private Parser() {}

    /** Parses all of the text; {@code hint} says what the step expects. */
    static <T> T parse(String sql, Rule<T> rule, String hint) {
        if (sql.isBlank()) {
            throw new ConfigurationException("sql is empty. " + hint);
        }
        String plain = plain(sql);
        try {
            try {
                return parseAll(plain, rule, false);
            } catch (ParseException needsLookahead) {
                return parseAll(plain, rule, true);
            }
        } catch (ParseException e) {
            throw new ConfigurationException(
                    "sql cannot be read" + place(e.currentToken) + ". " + hint
                            + ", with text in 'single quotes', and names that are keywords or hold spaces in \"double quotes\"");
        } catch (TokenMgrException _) {
            throw new ConfigurationException(
                    "sql has a quote that is not closed, or a character that SQL does not use");
        } catch (StackOverflowError _) {
            throw new ConfigurationException("sql is nested too deeply; spread it over several steps");
        }
    }

    private static <T> T parseAll(String sql, Rule<T> rule, boolean lookahead) throws ParseException {
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(sql)).withAllowComplexParsing(lookahead);
        T result = rule.parse(parser);
        if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
            ParseException trailing = new ParseException();
            trailing.currentToken = parser.token;
            throw trailing;
        }
        return result;
    }

    /** The grammar ends a statement at two blank lines, drops the rest of a line after {@code //}, and reserves a few words that are common as names. */
    private static String plain(String sql) {
        return SURPRISES.matcher(sql).replaceAll(found -> {
            if (found.group().equals("//")) {
                throw new ConfigurationException(
                        "sql has //, which is not an operator; write / to divide or -- to comment");
            }
            if (found.group(2) != null) {
                return "\"$0\"";
            }
            return found.group(1) != null ? "$1" : found.group().equals("\n") ? "\n " : " ";
        });
    }

    private static String place(@Nullable Token lastGood) {
        Token next = lastGood == null ? null : lastGood.next;
        if (next == null) {
            return "";
        }
        return next.kind == CCJSqlParserConstants.EOF
                ? ", since it ends too early"
                : " at " + withoutText(next.image) + " (line " + next.beginLine + ", column " + next.beginColumn + ")";
    }

    /** SQL for a message. Quoted text is left out, since it may be the key of a hash. */
    static String withoutText(Object sql) {
        return sql.toString().replaceAll("(?:'[^']*')+", "'...'");
    }

    /** A name without its quotes. */
    static String name(String written) {
        char first = written.charAt(0);
        if (written.length() < 2 || "\"`'".indexOf(first) < 0) {
            return written;
        }
        String quote = String.valueOf(first);
        return written.substring(1, written.length() - 1).replace(quote + quote, quote);
    }
}
