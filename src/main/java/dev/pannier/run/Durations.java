package dev.pannier.run;

import dev.pannier.rows.ConfigurationException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a length of time as routes write it. A unit is required, since a bare 5 could be milliseconds or minutes. */
public final class Durations {
    private static final Pattern TERM = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|d)\\s*");

    private Durations() {}

    /** Reads {@code 500ms}, {@code 5m} or {@code 1h30m}; {@code option} is named if the text is none of those. */
    public static Duration parse(String option, String text) {
        if (text.strip().equals("0")) {
            return Duration.ZERO;
        }
        if (text.isBlank() || !TERM.matcher(text).replaceAll("").isBlank()) {
            throw new ConfigurationException(
                    option + "=" + text + " is not a length of time; write it like 500ms, 30s, 5m, 2h or 7d");
        }
        return TERM.matcher(text).results().map(Durations::term).reduce(Duration.ZERO, Duration::plus);
    }

    private static Duration term(MatchResult term) {
        ChronoUnit unit = switch (term.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Duration.of(Long.parseLong(term.group(1)), unit);
    }
}
