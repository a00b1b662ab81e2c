package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Prints dates, times, timestamps and instants by a pattern. */
final class PatternPrinter implements ValuePrinter {
    private final TimePattern pattern;
    private final @Nullable FixedLayout layout;
    private final Clocks clocks;

    PatternPrinter(String pattern, @Nullable ZoneId zone) {
        this.pattern = new TimePattern(pattern);
        layout = FixedLayout.of(pattern);
        clocks = new Clocks(zone);
    }

    @Override
    public void print(Vector values, int row, ByteBuilder out) {
        long second = clocks.localSecond(values, row);
        int nano = Clocks.nano(values, row);
        long day = Math.floorDiv(second, IsoTimes.SECONDS_PER_DAY);
        if (layout != null && IsoTimes.hasFourDigitYear(day)) {
            layout.write(day, Math.floorMod(second, IsoTimes.SECONDS_PER_DAY), nano, out);
        } else if (values.type().kind() == ColumnType.Kind.INSTANT) {
            Instant instant = Instant.ofEpochSecond(((TimestampVector) values).epochSecond(row), nano);
            out.writeUtf8(pattern.print(instant.atZone(clocks.zone())));
        } else {
            // A fixed offset, so that an hour which the zone skipped is printed as it is.
            ZoneOffset offset = pattern.countsFromEpoch()
                    ? ZoneOffset.UTC
                    : clocks.zone().getRules().getOffset(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC));
            out.writeUtf8(
                    pattern.print(ZonedDateTime.of(LocalDateTime.ofEpochSecond(second, nano, ZoneOffset.UTC), offset)));
        }
    }
}
