package dev.pannier.table.source;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.DecimalVector;
import dev.pannier.rows.DoubleVector;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.TimestampVector;
import dev.pannier.rows.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Reads one type's values in PostgreSQL's binary form. */
@FunctionalInterface
interface PostgresValue {
    long EPOCH_DAY = 10_957;
    long SECONDS_PER_DAY = 86_400;
    long MICROS_PER_SECOND = 1_000_000;

    /** Adds the value, or throws a {@link BadValueException} whose reason is the value as PostgreSQL writes it. */
    void decode(byte[] bytes, int start, int length, Vector into);

    static PostgresValue of(Field field) {
        return switch (field.kind()) {
            case BOOLEAN, LONG -> PostgresValue::integer;
            case DOUBLE -> PostgresValue::floating;
            case DECIMAL -> PostgresValue::numeric;
            case STRING, JSON, BYTES ->
                (bytes, start, length, into) -> ((BytesVector) into).addBytes(bytes, start, start + length);
            case DATE -> PostgresValue::date;
            case TIME -> PostgresValue::time;
            case TIMESTAMP, INSTANT -> PostgresValue::timestamp;
        };
    }

    private static void integer(byte[] bytes, int start, int length, Vector into) {
        ((LongVector) into)
                .addLong(
                        switch (length) {
                            case 8 -> int64(bytes, start);
                            case 4 -> int32(bytes, start);
                            case 2 -> int16(bytes, start);
                            default -> bytes[start];
                        });
    }

    private static void floating(byte[] bytes, int start, int length, Vector into) {
        ((DoubleVector) into)
                .addDouble(
                        length == Float.BYTES
                                ? CellReader.widen(Float.intBitsToFloat(int32(bytes, start)))
                                : Double.longBitsToDouble(int64(bytes, start)));
    }

    private static void date(byte[] bytes, int start, int length, Vector into) {
        int days = int32(bytes, start);
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            throw new BadValueException(days < 0 ? "-infinity" : "infinity");
        }
        ((LongVector) into).addLong(days + EPOCH_DAY);
    }

    private static void time(byte[] bytes, int start, int length, Vector into) {
        long micros = int64(bytes, start);
        if (micros == SECONDS_PER_DAY * MICROS_PER_SECOND) {
            throw new BadValueException("24:00:00");
        }
        ((LongVector) into).addLong(micros * 1000);
    }

    private static void timestamp(byte[] bytes, int start, int length, Vector into) {
        long micros = int64(bytes, start);
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            throw new BadValueException(micros < 0 ? "-infinity" : "infinity");
        }
        long seconds = Math.floorDiv(micros, MICROS_PER_SECOND);
        ((TimestampVector) into)
                .addTimestamp(
                        seconds + EPOCH_DAY * SECONDS_PER_DAY, (int) (micros - seconds * MICROS_PER_SECOND) * 1000);
    }

    /** The count of base-10000 digits, the first one's weight, the sign, the scale, and then the digits. */
    private static void numeric(byte[] bytes, int start, int length, Vector into) {
        int count = int16(bytes, start) & 0xffff;
        int sign = int16(bytes, start + 4) & 0xffff;
        int scale = int16(bytes, start + 6);
        if (sign >= 0xc000) {
            throw new BadValueException(sign == 0xc000 ? "NaN" : sign == 0xd000 ? "Infinity" : "-Infinity");
        }
        int weight = int16(bytes, start + 2);
        int digitScale = 4 * (count - 1 - weight);
        int signum = sign == 0 ? 1 : -1;
        if (count <= 4 && 4 * (weight + 1) + scale <= DecimalVector.COMPACT_DIGITS) {
            long digits = 0;
            for (int i = 0; i < count; i++) {
                digits = digits * 10_000 + int16(bytes, start + 8 + 2 * i);
            }
            for (; digitScale < scale; digitScale++) {
                digits *= 10;
            }
            for (; digitScale > scale; digitScale--) {
                digits /= 10;
            }
            ((DecimalVector) into).addDecimal(signum * digits, scale);
        } else {
            BigInteger digits = BigInteger.ZERO;
            for (int i = 0; i < count; i++) {
                digits = digits.multiply(BigInteger.valueOf(10_000))
                        .add(BigInteger.valueOf((long) signum * int16(bytes, start + 8 + 2 * i)));
            }
            into.add(new BigDecimal(digits, digitScale).setScale(scale, RoundingMode.UNNECESSARY));
        }
    }

    private static int int16(byte[] bytes, int at) {
        return (bytes[at] << 8) | (bytes[at + 1] & 0xff);
    }

    static int int32(byte[] bytes, int at) {
        return (int16(bytes, at) << 16) | (int16(bytes, at + 2) & 0xffff);
    }

    private static long int64(byte[] bytes, int at) {
        return ((long) int32(bytes, at) << 32) | (int32(bytes, at + 4) & 0xffffffffL);
    }
}
