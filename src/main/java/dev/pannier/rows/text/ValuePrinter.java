package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Prints one type's values as UTF-8 text that {@link ValueParser} reads back to the same value. Thread-safe. */
@FunctionalInterface
public interface ValuePrinter {
    /** Appends a value that is not NULL. */
    void print(Vector values, int row, ByteBuilder out);

    /** The usual spelling, in which an instant is in UTC. */
    static ValuePrinter of(ColumnType type) {
        return type.kind() == ColumnType.Kind.INSTANT ? instantsIn(ZoneOffset.UTC) : new UsualPrinter(type.kind());
    }

    /** Follows the spelling's pattern, zone and decimal mark. A pattern may leave out part of a value. */
    static ValuePrinter of(ColumnType type, Spelling spelling) {
        String pattern = spelling.pattern();
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP -> pattern == null ? of(type) : new PatternPrinter(pattern, spelling.zone());
            case INSTANT ->
                pattern == null ? instantsIn(spelling.zone()) : new PatternPrinter(pattern, spelling.zone());
            case DOUBLE, DECIMAL ->
                spelling.decimalMark() == Spelling.DecimalMark.COMMA ? withDecimalComma(of(type)) : of(type);
            default -> of(type);
        };
    }

    /** One value as a string, for messages and other places where speed does not matter. */
    static @Nullable String text(Vector values, int row) {
        if (values.isNull(row)) {
            return null;
        }
        ByteBuilder out = new ByteBuilder(32);
        of(values.type()).print(values, row, out);
        return out.toString();
    }

    private static ValuePrinter instantsIn(@Nullable ZoneId zone) {
        Clocks clocks = new Clocks(zone);
        return (values, row, out) -> {
            TimestampVector instants = (TimestampVector) values;
            long second = instants.epochSecond(row);
            ZoneOffset offset = clocks.offsetAt(second);
            IsoTimes.writeTimestamp(second + offset.getTotalSeconds(), instants.nano(row), 'T', out);
            String id = offset.getId();
            for (int i = 0; i < id.length(); i++) {
                out.write(id.charAt(i));
            }
        };
    }

    private static ValuePrinter withDecimalComma(ValuePrinter usual) {
        return (values, row, out) -> {
            int from = out.length();
            usual.print(values, row, out);
            for (int at = from; at < out.length(); at++) {
                if (out.array()[at] == '.') {
                    out.array()[at] = ',';
                }
            }
        };
    }
}
