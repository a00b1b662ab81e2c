package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.DecimalVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A pattern such as {@code yyyyMMdd} whose every digit has a fixed place, so that it needs no formatter. */
final class FixedLayout {
    private static final String LETTERS = "yMdHmsS";
    private static final int YEAR = 0;
    private static final int MONTH = 1;
    private static final int DAY = 2;
    private static final int HOUR = 3;
    private static final int MINUTE = 4;
    private static final int SECOND = 5;
    private static final int FRACTION = 6;

    /** The literal bytes, with zero where a digit goes. */
    private final byte[] template;

    private final int[] literals;
    private final int[] places;
    private final int fractionDigits;

    private FixedLayout(byte[] template, int[] places, int fractionDigits) {
        this.template = template;
        this.places = places;
        this.fractionDigits = fractionDigits;
        int[] found = new int[template.length];
        int count = 0;
        for (int at = 0; at < template.length; at++) {
            if (template[at] != 0) {
                found[count++] = at;
            }
        }
        literals = Arrays.copyOf(found, count);
    }

    /** The layout, if the pattern has a whole date, perhaps a time, and nothing else but literal text. */
    static @Nullable FixedLayout of(String pattern) {
        ByteBuilder template = new ByteBuilder(32);
        int[] places = {-1, -1, -1, -1, -1, -1, -1};
        int fractionDigits = 0;
        int at = 0;
        while (at < pattern.length()) {
            char letter = pattern.charAt(at);
            int end = at + 1;
            if (letter == '\'') {
                end = pattern.indexOf('\'', end) + 1;
                if (end <= at + 2 || pattern.startsWith("'", end)) {
                    return null;
                }
                template.writeUtf8(pattern.substring(at + 1, end - 1));
            } else if (letter < 0x80 && Character.isLetter(letter)) {
                while (end < pattern.length() && pattern.charAt(end) == letter) {
                    end++;
                }
                int field = LETTERS.indexOf(letter == 'u' ? 'y' : letter);
                int width = end - at;
                if (field < 0
                        || places[field] >= 0
                        || (field == FRACTION ? width > 9 : width != (field == YEAR ? 4 : 2))) {
                    return null;
                }
                places[field] = template.length();
                fractionDigits = field == FRACTION ? width : fractionDigits;
                template.write(new byte[width]);
            } else if ("[]{}#\0".indexOf(letter) >= 0 || Character.isSurrogate(letter)) {
                return null;
            } else {
                template.writeUtf8(String.valueOf(letter));
            }
            at = end;
        }
        for (int field = MONTH; field <= FRACTION; field++) {
            if (places[field] >= 0 && places[field - 1] < 0) {
                return null;
            }
        }
        return places[DAY] < 0 ? null : new FixedLayout(template.toByteArray(), places, fractionDigits);
    }

    /** Days since 1970, or INVALID if the text is not laid out like this. */
    long readDate(byte[] text, int from, int to) {
        if (to - from != template.length) {
            return IsoTimes.INVALID;
        }
        for (int at : literals) {
            if (text[from + at] != template[at]) {
                return IsoTimes.INVALID;
            }
        }
        int year = from + places[YEAR];
        return IsoTimes.epochDay(
                Digits.readTwo(text, year) * 100 + Digits.readTwo(text, year + 2),
                Digits.readTwo(text, from + places[MONTH]),
                Digits.readTwo(text, from + places[DAY]));
    }

    /** Nanoseconds since midnight, or INVALID, of a text whose date has been read. */
    long readTime(byte[] text, int from) {
        if (places[HOUR] < 0) {
            return 0;
        }
        int fraction = from + places[FRACTION];
        int nano = Digits.read(text, fraction, fraction + fractionDigits)
                * (int) DecimalVector.powerOfTen(9 - fractionDigits);
        return IsoTimes.nanoOfDay(read(HOUR, text, from), read(MINUTE, text, from), read(SECOND, text, from), nano);
    }

    private int read(int field, byte[] text, int from) {
        return places[field] < 0 ? 0 : Digits.readTwo(text, from + places[field]);
    }

    /** Writes a day that has a four-digit year. */
    void write(long epochDay, int secondOfDay, int nano, ByteBuilder out) {
        int from = out.length();
        out.write(template);
        byte[] text = out.array();
        int civil = IsoTimes.civil(epochDay);
        Digits.put(civil >> 9, text, from + places[YEAR], from + places[YEAR] + 4);
        put(MONTH, (civil >> 5) & 15, text, from);
        put(DAY, civil & 31, text, from);
        put(HOUR, secondOfDay / 3600, text, from);
        put(MINUTE, secondOfDay / 60 % 60, text, from);
        put(SECOND, secondOfDay % 60, text, from);
        int fraction = from + places[FRACTION];
        Digits.put(nano / DecimalVector.powerOfTen(9 - fractionDigits), text, fraction, fraction + fractionDigits);
    }

    private void put(int field, int value, byte[] text, int from) {
        if (places[field] >= 0) {
            Digits.putTwo(value, text, from + places[field]);
        }
    }
}
