package dev.pannier.transform.sql;

import java.util.Arrays;

/** Moves by whole characters within a range of UTF-8 bytes. */
final class Characters {
    private Characters() {}

    /** Where the character after the one at {@code at} starts. */
    static int next(byte[] bytes, int at, int end) {
        int next = at + 1;
        while (next < end && continues(bytes[next])) {
            next++;
        }
        return next;
    }

    /** Where the range's last character starts. */
    static int previous(byte[] bytes, int start, int end) {
        int previous = end - 1;
        while (previous > start && continues(bytes[previous])) {
            previous--;
        }
        return previous;
    }

    static int skip(byte[] bytes, int start, int end, long characters) {
        int at = start;
        for (long left = characters; left > 0 && at < end; left--) {
            at = next(bytes, at, end);
        }
        return at;
    }

    static int count(byte[] bytes, int start, int end) {
        int count = 0;
        for (int at = start; at < end; at++) {
            count += continues(bytes[at]) ? 0 : 1;
        }
        return count;
    }

    /** Where the sought range first occurs, or -1. */
    static int indexOf(byte[] bytes, int start, int end, byte[] sought, int soughtStart, int soughtEnd) {
        int width = soughtEnd - soughtStart;
        for (int at = start; at + width <= end; at++) {
            if (width == 0
                    || (bytes[at] == sought[soughtStart]
                            && Arrays.equals(bytes, at, at + width, sought, soughtStart, soughtEnd))) {
                return at;
            }
        }
        return -1;
    }

    private static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
