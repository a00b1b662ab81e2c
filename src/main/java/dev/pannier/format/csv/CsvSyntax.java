package dev.pannier.format.csv;

import dev.pannier.format.LineEnd;
import dev.pannier.rows.ConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * How CSV text is cut into fields. Each part is the option of the same name.
 *
 * @param delimiter null where each file is to show its own
 * @param quote a character, or {@link #NONE}
 * @param escape a character, or {@link #NONE} where a quote is escaped only by another
 */
public record CsvSyntax(
        @Nullable String delimiter,
        int quote,
        int escape,
        @Nullable String comment,
        boolean trim,
        boolean strayQuotes,
        @Nullable LineEnd lineEndInField,
        @Nullable LineEnd onlyLineEnd) {
    public static final int NONE = -2;

    public CsvSyntax {
        escape = escape == quote ? NONE : escape;
        if (delimiter != null
                && (delimiter.isEmpty()
                        || delimiter.contains("\n")
                        || delimiter.contains("\r")
                        || delimiter.indexOf(quote) >= 0
                        || delimiter.indexOf(escape) >= 0)) {
            throw new ConfigurationException(
                    "delimiter must not be empty, and must not hold a line break, the quote or the escape");
        }
    }

    /** The character that an option names: one of ASCII, or NONE for nothing or the word {@code none}. */
    public static int character(String option, @Nullable String value) {
        if (value == null || value.isEmpty() || value.equalsIgnoreCase("none")) {
            return NONE;
        }
        if (value.length() > 1 || value.charAt(0) > '~' || value.charAt(0) == '\n' || value.charAt(0) == '\r') {
            throw new ConfigurationException(option + " must be one ASCII character or none, not \"" + value + "\"");
        }
        return value.charAt(0);
    }

    /** Whether this is RFC 4180 but for the choice of characters. */
    boolean isStandard() {
        return quote != NONE
                && escape == NONE
                && comment == null
                && !trim
                && !strayQuotes
                && lineEndInField == null
                && onlyLineEnd == null;
    }

    String quoteText() {
        return quote == NONE ? "" : Character.toString(quote);
    }
}
