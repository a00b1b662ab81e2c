package dev.pannier.rows.text;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.util.Base64;

/** Prints the usual spelling. It is one class for all types, so that a loop over a row's cells can call it directly. */
final class UsualPrinter implements ValuePrinter {
    private final Kind kind;

    UsualPrinter(Kind kind) {
        this.kind = kind;
    }

    @Override
    @SuppressWarnings("IfChainToSwitch") // Runs for each cell, and an enum switch adds a table look-up.
    public void print(Vector values, int row, ByteBuilder out) {
        if (kind == Kind.LONG) {
            Digits.writeLong(((LongVector) values).getLong(row), out);
        } else if (kind == Kind.STRING || kind == Kind.JSON) {
            BytesVector text = (BytesVector) values;
            out.write(text.array(), text.start(row), text.end(row) - text.start(row));
        } else if (kind == Kind.DATE) {
            IsoTimes.writeDate(((LongVector) values).getLong(row), out);
        } else if (kind == Kind.TIMESTAMP) {
            TimestampVector timestamps = (TimestampVector) values;
            IsoTimes.writeTimestamp(timestamps.epochSecond(row), timestamps.nano(row), ' ', out);
        } else {
            printOther(values, row, out);
        }
    }

    private void printOther(Vector values, int row, ByteBuilder out) {
        switch (kind) {
            case BOOLEAN ->
                out.write(((LongVector) values).getLong(row) != 0 ? BooleanParser.TRUE : BooleanParser.FALSE);
            case DOUBLE -> Digits.writeDouble(((DoubleVector) values).getDouble(row), out);
            case DECIMAL -> Digits.writeDecimal((DecimalVector) values, row, out);
            case BYTES -> out.write(Base64.getEncoder().encode((byte[]) values.get(row)));
            case TIME ->
                IsoTimes.writeTime(
                        (int) (((LongVector) values).getLong(row) / IsoTimes.NANOS_PER_SECOND),
                        Clocks.nano(values, row),
                        out);
            default -> throw new IllegalArgumentException(kind + " needs a zone");
        }
    }
}
