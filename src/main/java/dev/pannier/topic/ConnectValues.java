package dev.pannier.topic;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.ValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's encodings: a date is days, a time or timestamp milliseconds, a decimal its digits in Base64. */
final class ConnectValues {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final ValueParser NUMBER =
            ValueParser.of(ColumnType.ANY_DECIMAL, Spelling.USUAL.withDecimalMark(Spelling.DecimalMark.POINT));

    private ConnectValues() {}

    /** Whether Connect's encoding leaves out what is finer than a millisecond. */
    static boolean hasNanos(ColumnType type) {
        return type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
    }

    /** The key under which a record's hint holds those nanoseconds. */
    static Column nanosColumn(Column column) {
        return new Column(column.name() + " (nanos)", ColumnType.LONG);
    }

    /** The type that JSON shows for the encoding. */
    static ColumnType encodedType(ColumnType type) {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> ColumnType.LONG;
            case DECIMAL -> ColumnType.BYTES;
            case JSON -> ColumnType.STRING;
            default -> type;
        };
    }

    /** Values that the printer of {@link #encodedType} writes as Connect does. */
    static Vector encode(Vector values) {
        if (values instanceof DecimalVector decimals) {
            BytesVector digits = new BytesVector(ColumnType.BYTES, values.size(), values.size() * 4);
            for (int row = 0; row < values.size(); row++) {
                digits.add(
                        values.isNull(row)
                                ? null
                                : decimals.getDecimal(row).unscaledValue().toByteArray());
            }
            return digits;
        } else if (values instanceof TimestampVector times) {
            return longs(
                    values,
                    row -> Math.multiplyExact(times.epochSecond(row), 1000) + times.nano(row) / NANOS_PER_MILLI);
        } else if (values.type().kind() == Kind.TIME) {
            return longs(values, row -> ((LongVector) values).getLong(row) / NANOS_PER_MILLI);
        }
        return values;
    }

    /** What {@link #encode} leaves out. */
    static LongVector nanos(Vector values) {
        return values instanceof TimestampVector times
                ? longs(values, row -> times.nano(row) % NANOS_PER_MILLI)
                : longs(values, row -> ((LongVector) values).getLong(row) % NANOS_PER_MILLI);
    }

    private static LongVector longs(Vector values, IntToLongFunction ofRow) {
        LongVector longs = new LongVector(ColumnType.LONG, values.size());
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                longs.addNull();
            } else {
                longs.addLong(ofRow.applyAsLong(row));
            }
        }
        return longs;
    }

    /** The type to read a field as. A decimal may also be a plain number, so its quotes are kept to tell. */
    static ColumnType readType(ColumnType type) {
        return type.kind() == Kind.DECIMAL ? ColumnType.JSON : encodedType(type);
    }

    /**
     * The field's values, from those read as {@link #readType}.
     *
     * @param nanos present if the type {@link #hasNanos}
     */
    static Vector decode(ConnectSchema.Field field, Vector encoded, @Nullable Vector nanos, RowFaults faults) {
        Vector values = Vector.of(field.column().type(), encoded.size());
        for (int row = 0; row < encoded.size(); row++) {
            try {
                if (encoded.isNull(row)) {
                    values.addNull();
                } else if (encoded instanceof LongVector numbers) {
                    long rest = nanos == null || nanos.isNull(row) ? 0 : ((LongVector) nanos).getLong(row);
                    addTemporal(numbers.getLong(row), Math.floorMod(rest, NANOS_PER_MILLI), values);
                } else {
                    addDecimal((BytesVector) encoded, row, field.scale(), (DecimalVector) values);
                }
            } catch (BadValueException e) {
                faults.add(row, field.column().name(), encoded, e.reason());
                values.addNull();
            }
        }
        return values;
    }

    private static void addTemporal(long number, long nanos, Vector into) {
        if (into instanceof TimestampVector times) {
            times.addTimestamp(
                    Math.floorDiv(number, 1000), (int) (Math.floorMod(number, 1000) * NANOS_PER_MILLI + nanos));
        } else if (into.type().kind() == Kind.DATE) {
            if (number != (int) number) {
                throw new BadValueException("is not a count of days since 1970");
            }
            ((LongVector) into).addLong(number);
        } else if (number < 0 || number >= MILLIS_PER_DAY) {
            throw new BadValueException("is not a count of milliseconds since midnight");
        } else {
            ((LongVector) into).addLong(number * NANOS_PER_MILLI + nanos);
        }
    }

    private static void addDecimal(BytesVector json, int row, OptionalInt scale, DecimalVector into) {
        if (json.array()[json.start(row)] != '"') {
            NUMBER.parse(json.array(), json.start(row), json.end(row), into);
            return;
        }
        int point = scale.orElseThrow(() ->
                new BadValueException("is a decimal's digits alone; give its scale in columns, as in decimal(12,2)"));
        BigInteger digits;
        try {
            digits = new BigInteger(Base64.getDecoder()
                    .decode(Arrays.copyOfRange(json.array(), json.start(row) + 1, json.end(row) - 1)));
        } catch (IllegalArgumentException _) {
            throw new BadValueException("is not a decimal in Base64");
        }
        if (digits.bitLength() < Long.SIZE) {
            into.addDecimal(digits.longValue(), point);
        } else {
            into.addDecimal(new BigDecimal(digits, point));
        }
    }
}
