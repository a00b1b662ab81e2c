package dev.pannier.rows.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.DecimalVector;

/** Reads and writes decimal digits in place. */
final class Digits {
    private static final int LONGEST = 24;
    private static final long ZEROS = 0x3030303030303030L;
    private static final short[] TWO_DIGITS = new short[100];

    static {
        for (int i = 0; i < TWO_DIGITS.length; i++) {
            TWO_DIGITS[i] = (short) ((i / 10) | ((i % 10) << Byte.SIZE));
        }
    }

    private Digits() {}

    /** The value of two digits, or a large negative number if they are something else. */
    static int readTwo(byte[] text, int at) {
        int tens = text[at] - '0';
        int ones = text[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1_000_000 : tens * 10 + ones;
    }

    /** The value of up to nine digits, or a negative number if they are something else. */
    static int read(byte[] text, int from, int to) {
        int value = 0;
        for (int at = from; at < to; at++) {
            int digit = text[at] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }

    /**
     * For a word laid out as {@code template}, which has a zero for each digit, each byte's value together with the next as
     * a number of two digits. Negative if the word is laid out otherwise.
     *
     * @param literals has all bits set in the bytes that are not digits
     */
    static long pairs(long word, long template, long literals) {
        long digits = word ^ template;
        boolean fits = (((digits | (digits + 0x0606060606060606L)) & 0xf0f0f0f0f0f0f0f0L) | (digits & literals)) == 0;
        return fits ? digits * 10 + (digits >>> Byte.SIZE) : -1;
    }

    /** One of {@link #pairs}. */
    static int pairAt(long pairs, int index) {
        return (int) (pairs >>> (index * Byte.SIZE)) & 0xff;
    }

    /** The values of a number's two digits, as the bytes from {@code index} of a word. */
    static long digitsAt(int value, int index) {
        return (long) TWO_DIGITS[value] << (index * Byte.SIZE);
    }

    static void putTwo(int value, byte[] into, int at) {
        int tens = (value * 103) >> 10;
        into[at] = (byte) ('0' + tens);
        into[at + 1] = (byte) ('0' + value - tens * 10);
    }

    /** Fills the range with the value's last digits. */
    static void put(long value, byte[] into, int from, int to) {
        long rest = value;
        for (int at = to - 1; at >= from; at--) {
            long next = rest / 10;
            into[at] = (byte) ('0' + (rest - next * 10));
            rest = next;
        }
    }

    static void writeLong(long value, ByteBuilder out) {
        out.setLength(NumberOutput.outputLong(value, out.reserve(LONGEST), out.length()));
    }

    /** The value of one to eight digits. Negative for anything else, and for digits too near the array's end. */
    static long readShort(byte[] text, int from, int to) {
        int count = to - from;
        if (count < 1 || count > Long.BYTES || from > text.length - Long.BYTES) {
            return -1;
        }
        long twos = pairs((Words.read(text, from) ^ ZEROS) << (Long.SIZE - count * Byte.SIZE), 0, 0);
        long fours = (((twos & 0x00ff00ff00ff00ffL) * (100 << 16 | 1)) >>> 16) & 0x0000ffff0000ffffL;
        return twos == -1 ? -1 : (fours * (10_000L << 32 | 1)) >>> 32;
    }

    static void writeDecimal(DecimalVector values, int row, ByteBuilder out) {
        int scale = values.scale(row);
        if (values.isCompact(row) && scale <= DecimalVector.COMPACT_DIGITS) {
            writeScaled(values.unscaled(row), scale, out);
        } else {
            out.writeUtf8(values.getDecimal(row).toPlainString());
        }
    }

    /** The shortest digits that read back as this double, laid out as {@link Double#toString} does. */
    static void writeDouble(double value, ByteBuilder out) {
        double size = Math.abs(value);
        long scaled = Math.round(value * 1e6);
        if (size >= 1e-3 && size < 1e7 && (double) scaled / 1e6 == value) {
            writeScaled(scaled, 6, out);
            byte[] text = out.array();
            int end = out.length();
            while (text[end - 1] == '0' && text[end - 2] != '.') {
                end--;
            }
            out.setLength(end);
        } else {
            out.writeUtf8(NumberOutput.toString(value, true));
        }
    }

    private static void writeScaled(long unscaled, int scale, ByteBuilder out) {
        if (unscaled < 0) {
            out.write('-');
        }
        long digits = Math.abs(unscaled);
        writeLong(digits / DecimalVector.powerOfTen(scale), out);
        if (scale > 0) {
            out.write('.');
            put(digits, out.reserve(scale), out.length(), out.length() + scale);
            out.setLength(out.length() + scale);
        }
    }
}
