package dev.pannier.run;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.text.TimePattern;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The field {@code {run:PATTERN}} of a path or of SQL. In full it is {@code {run-1d/10m@Asia/Seoul:PATTERN}}: a day earlier,
 * rounded down to ten minutes, in that zone.
 */
public record RunTime(DateTimeFormatter format, Duration shift, Duration step, ZoneId zone) {
    private static final Pattern FIELD =
            Pattern.compile("\\s*run(?:([+-])(\\w+))?(?:/(\\w+))?(?:@([^:{}]+))?\\s*:([^{}]+)");
    private static final Pattern IN_TEXT = Pattern.compile("\\{(" + FIELD.pattern() + ")}");

    /** Reads what stands between the braces, if it is this field. */
    public static Optional<RunTime> parse(String field, ZoneId usualZone) {
        Matcher parts = FIELD.matcher(field);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Duration shift = Durations.parse("run", Objects.requireNonNullElse(parts.group(2), "0"));
        try {
            return Optional.of(new RunTime(
                    TimePattern.checked(parts.group(5)),
                    "-".equals(parts.group(1)) ? shift.negated() : shift,
                    step(parts.group(3)),
                    parts.group(4) == null ? usualZone : ZoneId.of(parts.group(4))));
        } catch (DateTimeException e) {
            throw new ConfigurationException("in {" + field + "}, " + parts.group(4) + " is not a time zone", e);
        }
    }

    /** The text with each such field filled in, and any other braces left alone. */
    public static String fill(String text, Instant time, ZoneId usualZone) {
        return IN_TEXT.matcher(text)
                .replaceAll(field -> Matcher.quoteReplacement(
                        parse(field.group(1), usualZone).orElseThrow().text(time)));
    }

    /** The length that times are rounded down to, which is zero if none is written. */
    public static Duration step(@Nullable String written) {
        Duration step = written == null ? Duration.ZERO : Durations.parse("the rounding of a time", written);
        if (written != null
                && (step.toMillis() % 1000 != 0
                        || step.isZero()
                        || Duration.ofDays(1).toSeconds() % step.toSeconds() != 0)) {
            throw new ConfigurationException(
                    "a time cannot be rounded to " + written + ", which does not divide a day");
        }
        return step;
    }

    /** Rounds down by the clock, counting from midnight. */
    public static TemporalAccessor roundDown(TemporalAccessor time, Duration step) {
        if (step.isZero()
                || !(time instanceof java.time.temporal.Temporal clock)
                || !time.isSupported(ChronoField.SECOND_OF_DAY)) {
            return time;
        }
        long second = time.getLong(ChronoField.SECOND_OF_DAY);
        return clock.with(LocalTime.ofSecondOfDay(second - second % step.toSeconds()));
    }

    public String text(Instant time) {
        return format.format(roundDown(time.plus(shift).atZone(zone), step));
    }
}
