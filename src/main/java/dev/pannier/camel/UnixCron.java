package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a five-field Unix cron for Quartz, which adds seconds and numbers its weekdays from 1 instead of 0. */
final class UnixCron {
    private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
    private static final Pattern RANGE = Pattern.compile("(\\*|(\\w+)(?:-(\\w+))?)(?:/([1-7]))?");
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *");

    private UnixCron() {}

    /** A Quartz expression is returned as it is. */
    static String toQuartz(String cron) {
        String[] fields = NICKNAMES.getOrDefault(cron.strip(), cron).strip().split("\\s+");
        if (fields.length != 5) {
            return cron.strip();
        }
        boolean anyWeekday = fields[4].equals("*") || fields[4].equals("?");
        if (!anyWeekday && !fields[2].equals("*") && !fields[2].equals("?")) {
            throw new ConfigurationException(
                    "cron=" + cron + " names both days of the month and days of the week; keep one, or use two routes");
        }
        return String.join(
                " ",
                "0",
                fields[0],
                fields[1],
                anyWeekday ? fields[2] : "?",
                fields[3],
                anyWeekday ? "?" : weekdays(fields[4], cron));
    }

    private static String weekdays(String field, String cron) {
        SortedSet<Integer> days = new TreeSet<>();
        for (String item : field.split(",")) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) {
                throw badWeekday(item, cron);
            }
            int step = range.group(4) == null ? 1 : Integer.parseInt(range.group(4));
            int first = range.group(2) == null ? 0 : weekday(range.group(2), cron);
            int openEnd = range.group(2) == null || step > 1 ? 6 : first;
            int last = range.group(3) == null ? openEnd : weekday(range.group(3), cron);
            for (int day = first; day <= (last < first ? last + 7 : last); day += step) {
                days.add(day % 7);
            }
        }
        return String.join(",", days.stream().map(DAYS::get).toList());
    }

    private static int weekday(String name, String cron) {
        int day = name.matches("[0-7]") ? Integer.parseInt(name) : DAYS.indexOf(name.toUpperCase(Locale.ROOT));
        if (day < 0) {
            throw badWeekday(name, cron);
        }
        return day;
    }

    private static ConfigurationException badWeekday(String text, String cron) {
        return new ConfigurationException(
                "cron=" + cron + ": " + text + " is not a day of the week (0 to 7, or SUN to SAT)");
    }
}
