package dev.pannier.files;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.text.TimePattern;
import dev.pannier.run.RunTime;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;

/** A time pattern in a path, which knows which times look the same in it. */
final class TimeText {
    private static final int MINUTE = 60;
    private static final int HOUR = 3600;
    private static final int DAY = 86_400;

    private final String pattern;
    private final DateTimeFormatter format;
    private final Duration step;
    private final ZoneId zone;

    /** The seconds in the finest unit that the pattern shows, or 0 if it shows fractions. */
    private final int unit;

    TimeText(String pattern, Duration step, ZoneId zone) {
        this.step = step;
        this.pattern = pattern;
        this.format = TimePattern.checked(pattern);
        this.zone = zone;
        String letters = pattern.replaceAll("'[^']*'", "");
        if (letters.matches(".*[SnNA].*")) {
            unit = 0;
        } else if (letters.contains("s") || !step.isZero()) {
            unit = 1;
        } else if (letters.matches(".*[mBVvzOXxZ].*")) {
            unit = MINUTE;
        } else {
            unit = letters.matches(".*[HhKka].*") ? HOUR : DAY;
        }
    }

    /** Equal for timestamps that have the same text. */
    long localKey(long epochSecond, int nano) {
        return unit == 0 ? epochSecond * 1_000_000_000 + nano : Math.floorDiv(epochSecond, unit);
    }

    /** Equal for instants that have the same text. */
    long instantKey(long epochSecond, int nano) {
        int offset =
                zone.getRules().getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds();
        // Hours and days begin by the zone's clock. Finer patterns may show the offset, which a repeated hour changes.
        return localKey(unit >= HOUR ? epochSecond + offset : epochSecond + offset % MINUTE, nano);
    }

    /** An instant is shown in the zone; a timestamp has none and is shown as it is. */
    String text(TemporalAccessor time) {
        return format.format(RunTime.roundDown(time instanceof Instant instant ? instant.atZone(zone) : time, step));
    }

    /** Whether values of this kind have everything that the pattern shows. */
    boolean fits(ColumnType.Kind kind) {
        TemporalAccessor sample = switch (kind) {
            case DATE -> LocalDate.EPOCH;
            case TIME -> LocalTime.NOON;
            case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
            case INSTANT -> Instant.EPOCH;
            default -> null;
        };
        try {
            return sample != null && !text(sample).isEmpty();
        } catch (DateTimeException _) {
            return false;
        }
    }

    @Override
    public String toString() {
        return pattern;
    }
}
