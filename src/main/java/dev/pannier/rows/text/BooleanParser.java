package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.util.Arrays;
import java.util.Locale;

/** Reads booleans. A word that is not known to mean true or false is neither. */
final class BooleanParser extends TwoStepParser {
    static final byte[] TRUE = {'t', 'r', 'u', 'e'};
    static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};

    BooleanParser(Spelling spelling) {
        super(spelling);
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        if (Arrays.equals(text, from, to, TRUE, 0, TRUE.length)) {
            ((LongVector) into).addLong(1);
        } else if (Arrays.equals(text, from, to, FALSE, 0, FALSE.length)) {
            ((LongVector) into).addLong(0);
        } else {
            parseSlowly(text, from, to, into);
        }
    }

    @Override
    void parseSpelled(String text, Vector into) {
        into.add(
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y", "on", "1" -> true;
                    case "false", "f", "no", "n", "off", "0" -> false;
                    default -> throw new BadValueException("is not a boolean; write true or false, yes or no, 1 or 0");
                });
    }
}
