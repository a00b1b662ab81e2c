package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import java.time.LocalDate;
import java.time.Month;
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

    private static final long FIRST_DAY = -719_162;
    private static final long LAST_DAY = 2_932_896;

    private IsoTimes() {}

    /** Days since 1970, or INVALID if there is no such day in the years 1 to 9999. */
    static long epochDay(int year, int month, int day) {
        if (year < 1 || month < 1 || month > 12 || day < 1) {
            return INVALID;
        }
        if (day > 28 && day > Month.of(month).length(Year.isLeap(year))) {
            return INVALID;
        }
        int years = month > 2 ? year : year - 1;
        int dayOfYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
        return years * 365L + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_TO_1970;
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
        if (text[at + 4] != '-' || text[at + 7] != '-') {
            return INVALID;
        }
        return epochDay(
                Digits.readTwo(text, at) * 100 + Digits.readTwo(text, at + 2),
                Digits.readTwo(text, at + 5),
                Digits.readTwo(text, at + 8));
    }

    /** The time that fills the range, or INVALID. */
    static long readTime(byte[] text, int from, int to) {
        if (to - from < TIME_LENGTH || text[from + 2] != ':' || text[from + 5] != ':') {
            return INVALID;
        }
        int nano = 0;
        if (to - from > TIME_LENGTH) {
            int places = to - from - TIME_LENGTH - 1;
            if (text[from + TIME_LENGTH] != '.' || places < 1 || places > 9) {
                return INVALID;
            }
            nano = Digits.read(text, to - places, to) * (int) Digits.powerOfTen(9 - places);
        }
        return nanoOfDay(
                Digits.readTwo(text, from), Digits.readTwo(text, from + 3), Digits.readTwo(text, from + 6), nano);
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
        Digits.putTwo(century, text, at);
        Digits.putTwo((civil >> 9) - century * 100, text, at + 2);
        text[at + 4] = '-';
        Digits.putTwo((civil >> 5) & 15, text, at + 5);
        text[at + 7] = '-';
        Digits.putTwo(civil & 31, text, at + 8);
        out.setLength(at + DATE_LENGTH);
    }

    /** Writes a fraction only where there is one, and without trailing zeros. */
    static void writeTime(int secondOfDay, int nano, ByteBuilder out) {
        byte[] text = out.reserve(TIME_LENGTH + 10);
        int at = out.length();
        int minutes = secondOfDay / 60;
        Digits.putTwo(minutes / 60, text, at);
        text[at + 2] = ':';
        Digits.putTwo(minutes % 60, text, at + 3);
        text[at + 5] = ':';
        Digits.putTwo(secondOfDay - minutes * 60, text, at + 6);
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
