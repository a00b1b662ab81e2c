package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** Moves text into and out of vectors, which hold it as UTF-8. */
public final class Utf8 {
    /** The most characters in one field of a file: far above real use, and low enough to refuse a runaway quote. */
    public static final int MAX_FIELD_LENGTH = 8 * 1024 * 1024;

    private Utf8() {}

    /** Appends the characters, making no object if they are ASCII. Half of a surrogate pair is a bad value. */
    public static void write(char[] text, int from, int count, ByteBuilder out) {
        byte[] bytes = out.reserve(count);
        int start = out.length();
        int seen = 0;
        for (int i = 0; i < count; i++) {
            char next = text[from + i];
            seen |= next;
            bytes[start + i] = (byte) next;
        }
        if (seen < 0x80) {
            out.setLength(start + count);
        } else {
            encode(text, from, count, out);
        }
    }

    private static void encode(char[] text, int from, int count, ByteBuilder out) {
        for (int at = from; at < from + count; at++) {
            if (Character.isSurrogate(text[at])) {
                encodeStrictly(text, from, count, out);
                return;
            }
        }
        out.writeUtf8(new String(text, from, count));
    }

    private static void encodeStrictly(char[] text, int from, int count, ByteBuilder out) {
        ByteBuffer bytes = ByteBuffer.wrap(out.reserve(3 * count), out.length(), 3 * count);
        if (StandardCharsets.UTF_8
                .newEncoder()
                .encode(CharBuffer.wrap(text, from, count), bytes, true)
                .isError()) {
            throw new BadValueException("has half of a surrogate pair, which is not a character");
        }
        out.setLength(bytes.position());
    }

    public static boolean isValid(byte[] bytes, int from, int to) {
        int ascii = from;
        while (ascii + Long.BYTES <= to && Words.isAscii(Words.read(bytes, ascii))) {
            ascii += Long.BYTES;
        }
        while (ascii < to && bytes[ascii] >= 0) {
            ascii++;
        }
        return ascii == to
                || !StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes, ascii, to - ascii), CharBuffer.allocate(to - ascii), true)
                        .isError();
    }
}
