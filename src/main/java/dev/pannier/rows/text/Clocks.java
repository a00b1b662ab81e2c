package dev.pannier.rows.text;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clocks of one zone, through which dates, timestamps and instants become one another. Seconds count from 1970. */
final class Clocks {
    private final ZoneId zone;
    private final @Nullable ZoneOffset fixed;

    Clocks(@Nullable ZoneId zone) {
        this.zone = zone == null ? ZoneOffset.UTC : zone;
        fixed = this.zone.normalized() instanceof ZoneOffset offset ? offset : null;
    }

    ZoneId zone() {
        return zone;
    }

    ZoneOffset offsetAt(long instantSecond) {
        return fixed != null ? fixed : zone.getRules().getOffset(Instant.ofEpochSecond(instantSecond));
    }

    /** What the clocks show for a value of any temporal type; a time is on the first day of 1970. */
    long localSecond(Vector values, int row) {
        if (values instanceof TimestampVector timestamps) {
            long second = timestamps.epochSecond(row);
            return values.type().kind() == ColumnType.Kind.INSTANT
                    ? second + offsetAt(second).getTotalSeconds()
                    : second;
        }
        long value = ((LongVector) values).getLong(row);
        return values.type().kind() == ColumnType.Kind.DATE
                ? value * IsoTimes.SECONDS_PER_DAY
                : value / IsoTimes.NANOS_PER_SECOND;
    }

    static int nano(Vector values, int row) {
        if (values instanceof TimestampVector timestamps) {
            return timestamps.nano(row);
        }
        return values.type().kind() == ColumnType.Kind.DATE
                ? 0
                : (int) (((LongVector) values).getLong(row) % IsoTimes.NANOS_PER_SECOND);
    }

    /** Adds what the clocks show to a vector of dates, timestamps or instants. */
    void add(long localSecond, int nano, Vector into) {
        ColumnType.Kind kind = into.type().kind();
        if (kind == ColumnType.Kind.TIMESTAMP) {
            ((TimestampVector) into).addTimestamp(localSecond, nano);
        } else if (kind == ColumnType.Kind.INSTANT) {
            ZoneOffset offset = fixed != null ? fixed : onlyOffset(localSecond);
            ((TimestampVector) into).addTimestamp(localSecond - offset.getTotalSeconds(), nano);
        } else if (nano == 0 && localSecond % IsoTimes.SECONDS_PER_DAY == 0) {
            ((LongVector) into).addLong(localSecond / IsoTimes.SECONDS_PER_DAY);
        } else {
            throw new BadValueException("has a time of day, which a date would lose; use a timestamp column");
        }
    }

    private ZoneOffset onlyOffset(long localSecond) {
        List<ZoneOffset> offsets =
                zone.getRules().getValidOffsets(LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC));
        if (offsets.size() != 1) {
            throw new BadValueException((offsets.isEmpty() ? "never happened in " : "happened twice in ") + zone
                    + ", as the clocks changed; add its offset, set zone, or use a timestamp column");
        }
        return offsets.getFirst();
    }
}
