package dev.pannier.table;

import dev.pannier.rows.ConfigurationException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The days that {@code mode=delete} replaces, and the column that holds a row's day. */
public final class Window {
    private static final Pattern LAST = Pattern.compile("last ([1-9]\\d{0,4}) (day|month)s?");
    private static final Pattern BETWEEN = Pattern.compile("(\\S+?) ?\\.\\. ?(\\S+)");

    private final String column;
    private final Function<LocalDate, Optional<Days>> onDay;

    /** From the first day to the last, both included. */
    public record Days(LocalDate first, LocalDate last) {
        @Override
        public String toString() {
            return first + ".." + last;
        }
    }

    public Window(String column, String text) {
        this.column = column;
        this.onDay = parse(text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " "));
    }

    String column() {
        return column;
    }

    /** The days when a run starts on this one; empty if they are whichever the input holds. */
    Optional<Days> on(LocalDate today) {
        return onDay.apply(today);
    }

    private static Function<LocalDate, Optional<Days>> parse(String text) {
        Matcher last = LAST.matcher(text.equals("this month") ? "last 1 month" : text);
        Matcher between = BETWEEN.matcher(text);
        if (text.equals("input")) {
            return _ -> Optional.empty();
        } else if (last.matches()) {
            int earlier = Integer.parseInt(last.group(1)) - 1;
            boolean inDays = last.group(2).equals("day");
            return today -> Optional.of(
                    inDays
                            ? new Days(today.minusDays(earlier), today)
                            : new Days(
                                    YearMonth.from(today).minusMonths(earlier).atDay(1),
                                    YearMonth.from(today).atEndOfMonth()));
        } else if (between.matches()) {
            Days days = new Days(day(between.group(1), text), day(between.group(2), text));
            if (days.last().isBefore(days.first())) {
                throw new ConfigurationException("window=" + text + " ends before it starts");
            }
            return _ -> Optional.of(days);
        }
        throw new ConfigurationException("window=" + text + " is not a window. Write last 7 days, this month,"
                + " last 3 months, 2024-03-01..2024-03-07, or input for the days that the input holds");
    }

    private static LocalDate day(String day, String text) {
        try {
            return LocalDate.parse(day);
        } catch (DateTimeException e) {
            throw new ConfigurationException("in window=" + text + ", " + day + " is not a day like 2024-03-01", e);
        }
    }
}
