package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.DecimalVector;
import java.time.LocalDate;
import java.time.Year;

/** Reads and writes {@code 2024-03-01} and {@code 09:15:00.5} in place. */
final class IsoTimes {
    static final long INVALID = Long.MIN_VALUE;
    static final int DATE_LENGTH = 10;
    static final int TIME_LENGTH = 8;
    static final int SECONDS_PER_DAY = 86_400;
    static final long NANOS_PER_SECOND = 1_000_000_000L;

    /** The days from 0000-03-01, where the arithmetic starts so that a leap day comes last in its year, to 1970. */
    private static final int DAYS_TO_1970 = 719_468;

    private static final byte[] MONTH_LENGTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

    private static final long FIRST_DAY = -719_162;
    private static final long LAST_DAY = 2_932_896;

    /** {@code 0000-00-} and {@code 00:00:00} as words, and the bytes of each that are not digits. */
    private static final long DATE_WORD = 0x2d30302d30303030L;

    private static final long DATE_LITERALS = 0xff0000ff00000000L;
    private static final long TIME_WORD = 0x30303a30303a3030L;
    private static final long TIME_LITERALS = 0x0000ff0000ff0000L;

    /** What {@link #civil} gave for each day from 1970 to 2059, or zero. Threads that race store the same value. */
    private static final int[] KNOWN_DAYS = new int[1 << 15];

    private IsoTimes() {}

    /** Days since 1970, or INVALID if there is no such day in the years 1 to 9999. */
    static long epochDay(int year, int month, int day) {
        if (year < 1 || month < 1 || month > 12 || day < 1) {
            return INVALID;
        }
        if (day > MONTH_LENGTHS[month] && !(month == 2 && day == 29 && Year.isLeap(year))) {
            return INVALID;
        }
        // January and February count to the year before. No branch decides that, since it could not be predicted.
        int early = (month - 3) >>> 31;
        int years = year - early;
        int centuries = years / 100;
        int dayOfYear = (979 * (month + 12 * early) - 2919) / 32 + day - 1;
        return years * 365L + (years >> 2) - centuries + (centuries >> 2) + dayOfYear - DAYS_TO_1970;
    }

    /** Nanoseconds since midnight, or INVALID. */
    static long nanoOfDay(int hour, int minute, int second, int nano) {
        if ((hour | minute | second | nano) < 0 || hour > 23 || minute > 59 || second > 59) {
            return INVALID;
        }
        return (hour * 3600L + minute * 60L + second) * NANOS_PER_SECOND + nano;
    }

    /** Whether the day is in the years 1 to 9999. */
    static boolean hasFourDigitYear(long epochDay) {
        return epochDay >= FIRST_DAY && epochDay <= LAST_DAY;
    }

    /** The year, month and day, packed as {@code year << 9 | month << 5 | day}. */
    static int civil(long epochDay) {
        if (epochDay < 0 || epochDay >= KNOWN_DAYS.length) {
            return workOutCivil(epochDay);
        }
        int known = KNOWN_DAYS[(int) epochDay];
        if (known == 0) {
            known = workOutCivil(epochDay);
            KNOWN_DAYS[(int) epochDay] = known;
        }
        return known;
    }

    private static int workOutCivil(long epochDay) {
        int quarterDays = 4 * ((int) epochDay + DAYS_TO_1970) + 3;
        int inCentury = (quarterDays % 146_097) | 3;
        int years = quarterDays / 146_097 * 100 + inCentury / 1461;
        int dayOfYear = inCentury % 1461 / 4;
        int months = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - (153 * months + 2) / 5 + 1;
        return months < 10 ? years << 9 | (months + 3) << 5 | day : (years + 1) << 9 | (months - 9) << 5 | day;
    }

    /** The date in the ten bytes from {@code at}, or INVALID. */
    static long readDate(byte[] text, int at) {
        long pairs = Digits.pairs(Words.read(text, at), DATE_WORD, DATE_LITERALS);
        if (pairs < 0) {
            return INVALID;
        }
        int year = Digits.pairAt(pairs, 0) * 100 + Digits.pairAt(pairs, 2);
        return epochDay(year, Digits.pairAt(pairs, 5), Digits.readTwo(text, at + 8));
    }

    /** The seconds since 1970 of a timestamp with no fraction that fills the range, or INVALID. */
    static long readWholeTimestamp(byte[] text, int from, int to) {
        int separator = from + DATE_LENGTH;
        if (to != separator + 1 + TIME_LENGTH || (text[separator] != ' ' && text[separator] != 'T')) {
            return INVALID;
        }
        long day = readDate(text, from);
        int second = readSecondOfDay(text, separator + 1);
        return day == INVALID || second < 0 ? INVALID : day * SECONDS_PER_DAY + second;
    }

    /** The time in the eight bytes from {@code at}, or a negative number. */
    private static int readSecondOfDay(byte[] text, int at) {
        long pairs = Digits.pairs(Words.read(text, at), TIME_WORD, TIME_LITERALS);
        int hour = Digits.pairAt(pairs, 0);
        int minute = Digits.pairAt(pairs, 3);
        int second = Digits.pairAt(pairs, 6);
        return hour > 23 || minute > 59 || second > 59 ? -1 : hour * 3600 + minute * 60 + second;
    }

    /** The time that fills the range, or INVALID. */
    static long readTime(byte[] text, int from, int to) {
        int second = to - from < TIME_LENGTH ? -1 : readSecondOfDay(text, from);
        if (second < 0) {
            return INVALID;
        }
        int nano = 0;
        if (to - from > TIME_LENGTH) {
            int places = to - from - TIME_LENGTH - 1;
            if (text[from + TIME_LENGTH] != '.' || places < 1 || places > 9) {
                return INVALID;
            }
            nano = Digits.read(text, to - places, to) * (int) DecimalVector.powerOfTen(9 - places);
        }
        return nano < 0 ? INVALID : second * NANOS_PER_SECOND + nano;
    }

    static void writeDate(long epochDay, ByteBuilder out) {
        if (!hasFourDigitYear(epochDay)) {
            out.writeUtf8(LocalDate.ofEpochDay(epochDay).toString());
            return;
        }
        int civil = civil(epochDay);
        int century = (civil >> 9) / 100;
        byte[] text = out.reserve(DATE_LENGTH);
        int at = out.length();
        long year = Digits.digitsAt(century, 0) | Digits.digitsAt((civil >> 9) - century * 100, 2);
        Words.put(DATE_WORD | year | Digits.digitsAt((civil >> 5) & 15, 5), text, at);
        Digits.putTwo(civil & 31, text, at + 8);
        out.setLength(at + DATE_LENGTH);
    }

    /** Writes a fraction only where there is one, and without trailing zeros. */
    static void writeTime(int secondOfDay, int nano, ByteBuilder out) {
        byte[] text = out.reserve(TIME_LENGTH + 10);
        int at = out.length();
        int minutes = secondOfDay / 60;
        int hours = secondOfDay / 3600;
        long digits = Digits.digitsAt(hours, 0)
                | Digits.digitsAt(minutes - hours * 60, 3)
                | Digits.digitsAt(secondOfDay - minutes * 60, 6);
        Words.put(TIME_WORD | digits, text, at);
        int end = at + TIME_LENGTH;
        if (nano != 0) {
            text[end] = '.';
            Digits.put(nano, text, end + 1, end + 10);
            end += 10;
            while (text[end - 1] == '0') {
                end--;
            }
        }
        out.setLength(end);
    }

    static void writeTimestamp(long second, int nano, char separator, ByteBuilder out) {
        long day = Math.floorDiv(second, SECONDS_PER_DAY);
        writeDate(day, out);
        out.write(separator);
        writeTime((int) (second - day * SECONDS_PER_DAY), nano, out);
    }
}
