package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ConfigurationException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern that never rolls a bad date over, or a count of units since 1970. */
public final class TimePattern {
    /** Each is a thousandth of the one before. */
    private static final List<String> EPOCH_UNITS = List.of("epochSecond", "epochMilli", "epochMicro", "epochNano");

    /** The first year that two digits stand for, as in POSIX. */
    private static final int CENTURY_START = 1969;

    private final String pattern;
    private final String letters;
    private final int epochUnit;
    private final DateTimeFormatter exact;
    private final DateTimeFormatter anyWidth;

    TimePattern(String pattern) {
        this.pattern = pattern;
        epochUnit = EPOCH_UNITS.indexOf(pattern);
        letters = isCount() ? "" : pattern.replaceAll("'[^']*'", " ");
        refuse(letters.matches(".*%[a-zA-Z].*"), "% is from strftime; write a java.time pattern such as yyyy-MM-dd");
        refuse(has("Y") && !has("w"), "Y is the year of the week, which is wrong around New Year; write yyyy");
        refuse(has("D") && has("M"), "D is the day of the year; write dd");
        refuse(has("m") && has("yu") && !has("MLDw"), "m is the minute; write MM for the month");
        refuse(has("hK") && !has("aB"), "h is the hour on a 12-hour clock; write HH, or add a for AM and PM");
        try {
            exact = formatter(new DateTimeFormatterBuilder());
            anyWidth = formatter(new DateTimeFormatterBuilder().parseLenient());
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("'" + pattern + "' is not a java.time pattern: " + e.getMessage(), e);
        }
    }

    /** The pattern as a formatter for dates and times, or a ConfigurationException if it has one of the usual slips. */
    public static DateTimeFormatter checked(String pattern) {
        TimePattern checked = new TimePattern(pattern);
        checked.refuse(checked.isCount(), "there is no date or time; write one such as yyyy-MM-dd");
        return checked.exact;
    }

    private DateTimeFormatter formatter(DateTimeFormatterBuilder builder) {
        builder.parseCaseInsensitive().appendPattern(isCount() ? "" : pattern);
        if (has("y")) {
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        if (has("yu") && !has("dDwQq")) {
            builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1).parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    private boolean has(String anyOf) {
        return anyOf.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
    }

    private void refuse(boolean mistaken, String advice) {
        if (mistaken) {
            throw new ConfigurationException("in the pattern '" + pattern + "', " + advice);
        }
    }

    /** Whether values are counts since 1970, which are in UTC whatever the column's type. */
    boolean countsFromEpoch() {
        return epochUnit >= 0;
    }

    private boolean isCount() {
        return countsFromEpoch() || pattern.equals(SpreadsheetDays.PATTERN);
    }

    Moment read(String text) {
        if (isCount()) {
            return countsFromEpoch() ? readCount(text) : SpreadsheetDays.read(text);
        }
        Moment moment = read(text, exact);
        if (moment == null) {
            // Spreadsheets drop leading zeros. Without its widths, though, a short value could pass for an early year.
            moment = read(text, anyWidth);
            LocalDate date = moment == null ? null : moment.date();
            if (moment == null || (date != null && (date.getYear() < 1000 || date.getYear() > 9999))) {
                throw new BadValueException("is not a real date or time in the pattern '" + pattern + "'");
            }
        }
        return moment;
    }

    private @Nullable Moment read(String text, DateTimeFormatter formatter) {
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text);
        } catch (DateTimeException _) {
            return null;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if ((date == null && has("yuMLdD")) || (time == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
            throw new BadValueException("is only part of a date or time in the pattern '" + pattern + "'");
        }
        boolean twoDigitYear = has("yu") && !letters.contains("yyy") && !letters.contains("uuu");
        if (date != null
                && twoDigitYear
                && date.getYear() >= CENTURY_START + 100
                && !text.contains(Integer.toString(date.getYear()))) {
            date = date.minusYears(100);
        }
        ZoneId offset = parsed.query(TemporalQueries.offset());
        return new Moment(date, time, offset != null ? offset : parsed.query(TemporalQueries.zoneId()));
    }

    private Moment readCount(String text) {
        try {
            if (text.matches("[-+]?\\d{1,20}(\\.\\d{1,9})?")) {
                BigDecimal seconds = new BigDecimal(text).movePointLeft(3 * epochUnit);
                BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
                ZonedDateTime moment = Instant.ofEpochSecond(
                                whole.longValueExact(),
                                seconds.subtract(whole).movePointRight(9).longValueExact())
                        .atZone(ZoneOffset.UTC);
                if (moment.getYear() >= 1 && moment.getYear() <= 9999) {
                    return new Moment(moment.toLocalDate(), moment.toLocalTime(), ZoneOffset.UTC);
                }
            }
        } catch (ArithmeticException | DateTimeException _) {
            throw new BadValueException("is out of range for " + pattern);
        }
        throw new BadValueException("is not a count for " + pattern + " that falls in the years 1 to 9999");
    }

    String print(ZonedDateTime moment) {
        if (!countsFromEpoch()) {
            return isCount() ? SpreadsheetDays.print(moment.toLocalDateTime()) : exact.format(moment);
        }
        return BigDecimal.valueOf(moment.toEpochSecond())
                .add(BigDecimal.valueOf(moment.getNano(), 9))
                .movePointRight(3 * epochUnit)
                .setScale(0, RoundingMode.FLOOR)
                .toPlainString();
    }
}
