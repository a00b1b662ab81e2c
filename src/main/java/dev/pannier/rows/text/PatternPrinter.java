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

    /** The width of an offset that follows the layout, as {@code xx} or {@code xxx} prints it, or 0. */
    private final int offsetWidth;

    private final @Nullable ZoneOffset fixedOffset;

    PatternPrinter(String pattern, @Nullable ZoneId zone) {
        this.pattern = new TimePattern(pattern);
        String body = pattern.replaceFirst("(?<!x)xxx?$", "");
        offsetWidth = body.equals(pattern) ? 0 : pattern.length() - body.length() + 3;
        layout = FixedLayout.of(body);
        clocks = new Clocks(zone);
        fixedOffset = clocks.zone().normalized() instanceof ZoneOffset offset ? offset : null;
    }

    @Override
    public void print(Vector values, int row, ByteBuilder out) {
        long second = clocks.localSecond(values, row);
        int nano = Clocks.nano(values, row);
        long day = Math.floorDiv(second, IsoTimes.SECONDS_PER_DAY);
        boolean instantValue = values.type().kind() == ColumnType.Kind.INSTANT;
        if (layout != null
                && IsoTimes.hasFourDigitYear(day)
                && (offsetWidth == 0 || instantValue || fixedOffset != null)) {
            layout.write(day, Math.floorMod(second, IsoTimes.SECONDS_PER_DAY), nano, out);
            if (offsetWidth > 0) {
                writeOffset(
                        fixedOffset != null
                                ? fixedOffset.getTotalSeconds()
                                : (int) (second - ((TimestampVector) values).epochSecond(row)),
                        out);
            }
        } else if (instantValue) {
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

    private void writeOffset(int seconds, ByteBuilder out) {
        int minutes = Math.abs(seconds) / 60;
        byte[] text = out.reserve(offsetWidth);
        int at = out.length();
        text[at] = (byte) (seconds < 0 && minutes > 0 ? '-' : '+');
        Digits.putTwo(minutes / 60, text, at + 1);
        text[at + 3] = ':';
        Digits.putTwo(minutes % 60, text, at + offsetWidth - 2);
        out.setLength(at + offsetWidth);
    }
}
