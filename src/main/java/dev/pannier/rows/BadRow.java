package dev.pannier.rows;

import org.jspecify.annotations.Nullable;

/**
 * A row that cannot be loaded.
 *
 * @param column the column at fault, unless the row as a whole is
 * @param value that column's value as text
 * @param reason reads on from the value where there is one, and stands alone otherwise
 * @param rawText the whole row, as near to the input as is known
 */
public record BadRow(
        Place place, @Nullable String column, @Nullable String value, String reason, String rawText) {
    private static final int SHOWN_CHARACTERS = 80;

    /** One line that names the place, the column, the value and the cause. */
    public String describe() {
        return place + (column == null ? "" : ", column " + column) + ": " + (value == null ? "" : show(value) + " ")
                + reason;
    }

    /** Quotes the value, shortened and with control characters spelled out so that it cannot forge a log line. */
    private static String show(String value) {
        StringBuilder shown = new StringBuilder("\"");
        value.codePoints().limit(SHOWN_CHARACTERS).forEach(point -> {
            if (Character.isISOControl(point)) {
                shown.append(String.format("\\x%02x", point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        boolean shortened = value.codePointCount(0, value.length()) > SHOWN_CHARACTERS;
        return shown.append(shortened ? "...\"" : "\"").toString();
    }
}
