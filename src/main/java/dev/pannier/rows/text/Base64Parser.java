package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.util.Base64;
import java.util.HexFormat;

/** Reads bytes from Base64, or from hexadecimal after {@code \x} as PostgreSQL prints them. */
final class Base64Parser extends TwoStepParser {
    Base64Parser(Spelling spelling) {
        super(spelling);
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        if (from == to) {
            // Unlike other types, bytes have an empty value, and it has to read back.
            into.add(new byte[0]);
        } else {
            parseSlowly(text, from, to, into);
        }
    }

    @Override
    void parseSpelled(String text, Vector into) {
        try {
            into.add(
                    text.startsWith("\\x")
                            ? HexFormat.of().parseHex(text, 2, text.length())
                            : Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException _) {
            throw new BadValueException("is not bytes in Base64");
        }
    }
}
