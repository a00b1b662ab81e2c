package dev.pannier.rows.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Eight bytes of text as one long, the first of them lowest, so that they are searched or converted at once. */
public final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    /** Where the first of two ASCII characters is, or else {@code to}. */
    public static int indexOfEither(byte[] text, int from, int to, char one, char other) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = read(text, at);
            long found = equalTo(word, one) | equalTo(word, other);
            if (found != 0) {
                return at + first(found);
            }
        }
        while (at < to && text[at] != one && text[at] != other) {
            at++;
        }
        return at;
    }

    /** As {@link java.util.Arrays#equals}, which takes longer to get ready than a short text takes to compare. */
    public static boolean startsWith(byte[] text, int from, byte[] start) {
        if (start.length < Integer.BYTES) {
            return Arrays.equals(text, from, from + start.length, start, 0, start.length);
        }
        int last = start.length - Integer.BYTES;
        int differences = (int) INTS.get(text, from + last) ^ (int) INTS.get(start, last);
        for (int at = 0; at < last; at += Integer.BYTES) {
            differences |= (int) INTS.get(text, from + at) ^ (int) INTS.get(start, at);
        }
        return differences == 0;
    }

    static long read(byte[] text, int at) {
        return (long) LONGS.get(text, at);
    }

    static void put(long word, byte[] into, int at) {
        LONGS.set(into, at, word);
    }

    /** Marks the first byte that is an ASCII character before this one, and perhaps later ones. Zero if there is none. */
    static long below(long word, int character) {
        return (word - EACH_BYTE * character) & ~word & HIGH_BITS;
    }

    /** As {@link #below}, for the byte itself. */
    static long equalTo(long word, int value) {
        return below(word ^ (EACH_BYTE * value), 1);
    }

    /** The index of the first marked byte. */
    static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    static boolean isAscii(long word) {
        return (word & HIGH_BITS) == 0;
    }
}
