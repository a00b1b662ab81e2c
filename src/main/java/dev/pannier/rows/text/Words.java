package dev.pannier.rows.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of text as one long, the first of them lowest, so that they are searched or converted at once. */
public final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    public static long read(byte[] text, int at) {
        return (long) LONGS.get(text, at);
    }

    static void put(long word, byte[] into, int at) {
        LONGS.set(into, at, word);
    }

    /** Marks the first byte that is an ASCII character before this one, and perhaps later ones. Zero if there is none. */
    public static long below(long word, int character) {
        return (word - EACH_BYTE * character) & ~word & HIGH_BITS;
    }

    /** As {@link #below}, for the byte itself. */
    public static long equalTo(long word, int value) {
        return below(word ^ (EACH_BYTE * value), 1);
    }

    /** The index of the first marked byte. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    static boolean isAscii(long word) {
        return (word & HIGH_BITS) == 0;
    }
}
