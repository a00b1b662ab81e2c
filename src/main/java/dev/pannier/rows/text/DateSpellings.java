package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.Spelling.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as people write them, where no pattern is given. */
final class DateSpellings {
    static final String AMBIGUOUS =
            "is ambiguous: set dateOrder to DMY if the day comes first, or to MDY if the month does";

    private static final int LONGEST = 80;
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
    private static final String NAME = "(?<month>[a-z]{3,9})\\.?";
    private static final String YEAR = "(?<year>\\d{4})(?!\\d)";

    private static final Pattern[] DATES = {
        compile("(?<year>\\d{4}|[-+]\\d{4,9}) ?[-/.年년] ?(?<month>\\d\\d?|[a-z]{3,9}) ?[-/.月월] ?(?<day>\\d\\d?)(?!\\d)"
                + "(?: ?[.日일])?(?: ?\\([月火水木金土日월화수목금토일]\\))?"),
        compile("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)(?=$|\\D|\\d{6}(?!\\d))"),
        compile(WEEKDAY + DAY + "\\.?[-/ ]?" + NAME + ",?[-/ ]?" + YEAR),
        compile(WEEKDAY + NAME + "[-/ ]" + DAY + "(?:, ?|[-/ ])" + YEAR)
    };
    private static final Pattern YEAR_LAST = compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?" + YEAR);
    private static final Pattern SHORT_YEAR = compile("\\d\\d?([-/. ])(\\d\\d?|[a-z]{3})\\1\\d\\d?(?!\\d)");
    private static final Pattern TIME = compile("(?:t|,? +|_)?(?:(?<before>午前|午後|오전|오후) ?)?"
            + "(?<hour>\\d\\d?)(?:[:時시] ?|(?=\\d{4}(?!\\d)))(?<minute>\\d\\d)[分분]?"
            + "(?:[: ]?(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})0*)?[秒초]?)?(?: ?(?<after>[ap])\\.?m\\.?)?"
            + " ?(?<zone>z|utc|gmt|(?:utc|gmt)?[-+]\\d\\d(?::?\\d\\d){0,2})?(?:\\[[\\w/+-]+])?");

    private DateSpellings() {}

    private static Pattern compile(String expression) {
        return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
    }

    /** What the text says, or null if it is no date or time in a known spelling. */
    static @Nullable Moment read(String text, @Nullable DateOrder order) {
        if (text.length() > LONGEST) {
            return null;
        }
        try {
            for (Pattern spelling : DATES) {
                Matcher date = spelling.matcher(text);
                int month = date.lookingAt() ? month(date.group("month")) : -1;
                if (month >= 0) {
                    return withTime(
                            LocalDate.of(number(date, "year"), month, number(date, "day")), text.substring(date.end()));
                }
            }
            Matcher date = YEAR_LAST.matcher(text);
            if (date.lookingAt()) {
                return withTime(yearLast(date, order), text.substring(date.end()));
            }
            if (SHORT_YEAR.matcher(text).lookingAt()) {
                throw new BadValueException(
                        "is ambiguous, as its year has two digits; give the column a pattern in columns, such as"
                                + " 'dd/MM/yy'");
            }
            return withTime(null, text);
        } catch (DateTimeException _) {
            throw new BadValueException(
                    "is not a real date or time" + (order == null ? "" : " with dateOrder " + order));
        }
    }

    /** The only order in which the text can be a date that ends with its year, if there is just one. */
    static @Nullable DateOrder orderShownBy(String text) {
        Matcher date = YEAR_LAST.matcher(text);
        if (!date.lookingAt()) {
            return null;
        }
        if (Integer.parseInt(date.group(1)) > 12) {
            return DateOrder.DMY;
        }
        return Integer.parseInt(date.group(3)) > 12 ? DateOrder.MDY : null;
    }

    private static LocalDate yearLast(Matcher date, @Nullable DateOrder stated) {
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        DateOrder order = stated != null ? stated : orderShownBy(date.group());
        if (order == null && first != second && first * second > 0) {
            throw new BadValueException(AMBIGUOUS);
        }
        int year = number(date, "year");
        return order == DateOrder.MDY ? LocalDate.of(year, first, second) : LocalDate.of(year, second, first);
    }

    private static @Nullable Moment withTime(@Nullable LocalDate date, String rest) {
        if (rest.isEmpty()) {
            return new Moment(date, null, null);
        }
        Matcher time = TIME.matcher(rest);
        if (!time.matches()) {
            return null;
        }
        int hour = number(time, "hour");
        String half = time.group("before") != null ? time.group("before") : time.group("after");
        if (half != null) {
            if (hour > 12) {
                return null;
            }
            hour = hour % 12 + (half.matches("[pP]|午後|오후") ? 12 : 0);
        }
        String fraction = time.group("fraction");
        int nano =
                fraction == null ? 0 : number(time, "fraction") * (int) DecimalVector.powerOfTen(9 - fraction.length());
        return new Moment(
                date,
                LocalTime.of(hour, number(time, "minute"), number(time, "second"), nano),
                zone(time.group("zone")));
    }

    private static @Nullable ZoneId zone(@Nullable String text) {
        if (text == null) {
            return null;
        }
        int sign = Math.max(text.indexOf('+'), text.indexOf('-'));
        return sign < 0 ? ZoneOffset.UTC : ZoneOffset.of(text.substring(sign));
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
                return month.getValue();
            }
        }
        return -1;
    }

    private static int number(Matcher parts, String name) {
        String digits = parts.group(name);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
