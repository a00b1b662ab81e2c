package dev.pannier.table.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes apart the SQL that users write in options, minding quotes, comments and brackets but not grammar. */
public final class SqlText {
    private static final String COMMENT = "--[^\\n]*+|/\\*.*?\\*/";
    private static final String PLAIN_STRING = "(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'";
    private static final String ESCAPING_STRING = "'(?:[^'\\\\]++|\\\\.)*+'|#[^\\n]*+";
    private static final String OTHER_TOKEN =
            "\"[^\"]*+\"|`[^`]*+`|\\$([A-Za-z_]*)\\$.*?\\$\\1\\$|::|:[A-Za-z_]\\w*+|\\w++|.";
    private static final Pattern TOKEN =
            Pattern.compile(String.join("|", COMMENT, PLAIN_STRING, OTHER_TOKEN), Pattern.DOTALL);
    private static final Pattern MYSQL_TOKEN =
            Pattern.compile(String.join("|", COMMENT, ESCAPING_STRING, OTHER_TOKEN), Pattern.DOTALL);

    private SqlText() {}

    /** The names in a list such as {@code id, "unit, price"}. */
    public static List<String> names(String list) {
        return items(list).stream().map(SqlText::unquote).toList();
    }

    /** The items of a list, split at the commas outside quotes and brackets. */
    public static List<String> items(String list) {
        return split(TOKEN.matcher(list), ",");
    }

    /** The statements of a script, without their comments. */
    public static List<String> statements(String script, Product product) {
        return split(tokens(script, product), ";");
    }

    /** Replaces each {@code :name} outside quotes, and leaves out comments. */
    public static String replaceParameters(String sql, Product product, UnaryOperator<String> replacement) {
        return tokens(sql, product).replaceAll(token -> {
            String text = token.group();
            return Matcher.quoteReplacement(
                    text.matches(":\\w+") ? replacement.apply(text.substring(1)) : withoutComment(text));
        });
    }

    public static String unquote(String name) {
        return name.matches("(?s)\".+\"|`.+`")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name;
    }

    private static Matcher tokens(String sql, Product product) {
        return (product == Product.MYSQL ? MYSQL_TOKEN : TOKEN).matcher(sql);
    }

    private static String withoutComment(String token) {
        boolean isHint = token.startsWith("/*+") || token.startsWith("/*!");
        boolean isComment =
                token.startsWith("--") || token.startsWith("/*") || (token.startsWith("#") && token.length() > 1);
        return isComment && !isHint ? " " : token;
    }

    private static List<String> split(Matcher tokens, String separator) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        int depth = 0;
        while (tokens.find()) {
            String token = tokens.group();
            if (token.equals(separator) && depth == 0) {
                parts.add(part.toString().strip());
                part.setLength(0);
            } else {
                depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
                part.append(withoutComment(token));
            }
        }
        parts.add(part.toString().strip());
        parts.removeIf(String::isEmpty);
        return parts;
    }
}
