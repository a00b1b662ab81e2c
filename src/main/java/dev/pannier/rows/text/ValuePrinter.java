package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Prints one type's values as UTF-8 text that {@link ValueParser} reads back to the same value. Thread-safe. */
@FunctionalInterface
public interface ValuePrinter {
    /** Appends a value that is not NULL. */
    void print(Vector values, int row, ByteBuilder out);

    /** The usual spelling, in which an instant is in UTC. */
    static ValuePrinter of(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN ->
                (values, row, out) ->
                        out.write(((LongVector) values).getLong(row) != 0 ? BooleanParser.TRUE : BooleanParser.FALSE);
            case LONG -> (values, row, out) -> Digits.writeLong(((LongVector) values).getLong(row), out);
            case DOUBLE -> (values, row, out) -> Digits.writeDouble(((DoubleVector) values).getDouble(row), out);
            case DECIMAL -> (values, row, out) -> Digits.writeDecimal((DecimalVector) values, row, out);
            case STRING, JSON ->
                (values, row, out) -> {
                    BytesVector text = (BytesVector) values;
                    out.write(text.array(), text.start(row), text.end(row) - text.start(row));
                };
            case BYTES -> (values, row, out) -> out.write(Base64.getEncoder().encode((byte[]) values.get(row)));
            case DATE -> (values, row, out) -> IsoTimes.writeDate(((LongVector) values).getLong(row), out);
            case TIME ->
                (values, row, out) -> IsoTimes.writeTime(
                        (int) (((LongVector) values).getLong(row) / IsoTimes.NANOS_PER_SECOND),
                        Clocks.nano(values, row),
                        out);
            case TIMESTAMP ->
                (values, row, out) -> {
                    TimestampVector timestamps = (TimestampVector) values;
                    IsoTimes.writeTimestamp(timestamps.epochSecond(row), timestamps.nano(row), ' ', out);
                };
            case INSTANT -> instantsIn(ZoneOffset.UTC);
        };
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
