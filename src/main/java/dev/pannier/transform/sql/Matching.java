package dev.pannier.transform.sql;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Vector;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** LIKE and regular expressions. */
final class Matching {
    private Matching() {}

    /** {@code escape} is one ASCII character, or empty for none. */
    static Term like(Term text, Term pattern, String escape) {
        if (escape.length() > 1 || escape.chars().anyMatch(character -> character > 0x7F)) {
            throw new ConfigurationException("the ESCAPE of LIKE must be one ASCII character");
        }
        int escapeByte = escape.isEmpty() ? Integer.MIN_VALUE : escape.charAt(0);
        return Term.strict(
                ColumnType.BOOLEAN,
                (in, row, out) -> Term.answer(out, matches((BytesVector) in[0], (BytesVector) in[1], row, escapeByte)),
                text,
                pattern);
    }

    /** Only the latest {@code %} is ever retried, so no pattern takes more than text times pattern steps. */
    private static boolean matches(BytesVector texts, BytesVector patterns, int row, int escape) {
        byte[] text = texts.array();
        byte[] pattern = patterns.array();
        int textEnd = texts.end(row);
        int patternEnd = patterns.end(row);
        int at = texts.start(row);
        int next = patterns.start(row);
        int retryAt = 0;
        int retryNext = -1;
        while (at < textEnd || next < patternEnd) {
            boolean escaped = next < patternEnd && pattern[next] == escape;
            if (escaped && ++next == patternEnd) {
                throw new BadValueException("meets a LIKE pattern that ends with its escape character; double it");
            }
            if (!escaped && next < patternEnd && pattern[next] == '%') {
                retryNext = ++next;
                retryAt = at;
                if (next == patternEnd) {
                    return true;
                }
            } else if (at == textEnd) {
                return false;
            } else if (!escaped && next < patternEnd && pattern[next] == '_') {
                at = Characters.next(text, at, textEnd);
                next++;
            } else if (next < patternEnd && pattern[next] == text[at]) {
                at++;
                next++;
            } else if (retryNext >= 0) {
                retryAt = Characters.next(text, retryAt, textEnd);
                at = retryAt;
                next = retryNext;
            } else {
                return false;
            }
        }
        return true;
    }

    static Term contains(Term text, Term expression, String flags) {
        Pattern pattern = compile(expression, flags);
        return Term.strict(
                ColumnType.BOOLEAN, onMatcher(pattern, (matcher, out) -> Term.answer(out, matcher.find())), text);
    }

    /** The first match, or its first group if it has one. */
    static Term extract(Term text, Term expression) {
        Term.Kernel kernel = onMatcher(
                compile(expression, ""),
                (matcher, out) -> out.add(matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null));
        return Texts.cleaned(text, kernel, text);
    }

    /** Replaces the first match, or all with the flag g. In the replacement {@code \1} is a group. */
    static Term replace(Term text, Term expression, Term replacement, String flags) {
        Pattern pattern = compile(expression, flags);
        int groups = pattern.matcher("").groupCount();
        String template = Pattern.compile("\\\\[1-9&\\\\]|[\\\\$\\d]")
                .matcher(replacement.fixedText("the replacement of regexp_replace"))
                .replaceAll(part -> Matcher.quoteReplacement(inJavaTemplate(part.group(), groups)));
        boolean all = flags.contains("g");
        Term.Kernel kernel = onMatcher(
                pattern,
                (matcher, out) -> out.add(all ? matcher.replaceAll(template) : matcher.replaceFirst(template)));
        return Texts.cleaned(text, kernel, text);
    }

    private static String inJavaTemplate(String part, int groups) {
        char last = part.charAt(part.length() - 1);
        if (part.length() == 1 || last == '\\') {
            return "\\" + last;
        } else if (last != '&' && last - '0' > groups) {
            throw new ConfigurationException(
                    "the replacement of regexp_replace has " + part + ", but there is no such group");
        }
        return last == '&' ? "$0" : "$" + last;
    }

    private static Term.Kernel onMatcher(Pattern pattern, BiConsumer<Matcher, Vector> action) {
        return (in, row, out) -> {
            try {
                action.accept(pattern.matcher(((BytesVector) in[0]).getString(row)), out);
            } catch (StackOverflowError _) {
                throw new BadValueException("is too long for the regular expression");
            }
        };
    }

    private static Pattern compile(Term expression, String flags) {
        if (!flags.matches("[gi]*")) {
            throw new ConfigurationException("a regular expression takes the flags g and i, not " + flags);
        }
        try {
            return Pattern.compile(
                    expression.fixedText("a regular expression"),
                    Pattern.DOTALL | (flags.contains("i") ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException("sql has a regular expression that cannot be read: " + e.getDescription());
        }
    }
}
