package dev.pannier.format.json;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.HexFormat;

/** JSON text without the backslash sequences that JSON does not have. */
final class EscapeMender extends Reader {
    private static final int HEX_DIGITS = 4;

    private final BufferedReader in;
    private final JsonOptions.BadEscapes cure;
    private boolean afterBackslash;

    EscapeMender(Reader in, JsonOptions.BadEscapes cure) {
        this.in = new BufferedReader(in);
        this.cure = cure;
    }

    @Override
    public int read(char[] into, int from, int count) throws IOException {
        int filled = 0;
        for (int next; filled < count && (next = in.read()) >= 0; ) {
            boolean opens = next == '\\' && !afterBackslash;
            afterBackslash = opens && isEscapeAhead();
            if (!opens || afterBackslash) {
                into[from + filled++] = (char) next;
            } else if (cure == JsonOptions.BadEscapes.SKIP) {
                in.skip(1);
            }
        }
        return filled == 0 && count > 0 ? -1 : filled;
    }

    private boolean isEscapeAhead() throws IOException {
        in.mark(1 + HEX_DIGITS);
        int letter = in.read();
        boolean valid = "\"\\/bfnrtu".indexOf(letter) >= 0;
        for (int i = 0; valid && letter == 'u' && i < HEX_DIGITS; i++) {
            valid = HexFormat.isHexDigit(in.read());
        }
        in.reset();
        return valid;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
