package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;

/** A parser that reads the clean spelling straight from bytes, and makes a String only of what that leaves over. */
abstract class TwoStepParser implements ValueParser {
    final Spelling spelling;

    TwoStepParser(Spelling spelling) {
        this.spelling = spelling;
    }

    /** Adds a value that is not blank, however it is spelled. */
    abstract void parseSpelled(String text, Vector into);

    final void parseSlowly(byte[] bytes, int from, int to, Vector into) {
        String text = from == to ? "" : new String(bytes, from, to - from, StandardCharsets.UTF_8);
        if (!spelling.strict()) {
            text = tidy(text);
        }
        if (!text.isEmpty()) {
            parseSpelled(text, into);
        } else if (spelling.strict()) {
            throw new BadValueException("is empty, which is not a " + into.type());
        } else {
            into.addNull();
        }
    }

    /** What to do about a word where a number or a date should be. */
    static String adviceOnWord(String word) {
        return word.matches("(?i)((grand |sub)?total|sum|合計|합계)s?:?")
                ? "; remove the row of totals, or let maxRejects leave it out"
                : "; if it stands for a missing value, set nullString to it";
    }

    /** Makes full-width characters and unusual spaces plain and drops the padding. Superscripts stay what they are. */
    static String tidy(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                boolean superscript = text.chars().anyMatch(c -> Character.getType(c) == Character.OTHER_NUMBER);
                return (superscript ? text : Normalizer.normalize(text, Normalizer.Form.NFKC)).strip();
            }
        }
        return text.strip();
    }
}
