package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;

/** Longs, booleans (0 or 1), dates (days since 1970) and times (nanoseconds since midnight). */
public final class LongVector extends Vector {
    private long[] values;

    public LongVector(ColumnType type, int capacity) {
        super(type, capacity);
        values = new long[capacity];
    }

    public long getLong(int row) {
        return values[row];
    }

    public void addLong(long value) {
        int row = nextRow();
        values[row] = value;
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    Object box(int row) {
        return switch (type().kind()) {
            case BOOLEAN -> values[row] != 0;
            case DATE -> LocalDate.ofEpochDay(values[row]);
            case TIME -> LocalTime.ofNanoOfDay(values[row]);
            default -> values[row];
        };
    }

    @Override
    void unbox(Object value) {
        addLong(
                switch (type().kind()) {
                    case BOOLEAN -> (Boolean) value ? 1 : 0;
                    case DATE -> ((LocalDate) value).toEpochDay();
                    case TIME -> ((LocalTime) value).toNanoOfDay();
                    default -> value instanceof Integer small ? small.longValue() : (Long) value;
                });
    }

    @Override
    void copy(Vector other, int row) {
        addLong(((LongVector) other).values[row]);
    }

    @Override
    void encode(int row, ByteBuilder out) {
        out.writeLong(values[row]);
    }

    @Override
    void decode(ByteBuffer in) {
        addLong(in.getLong());
    }

    @Override
    void writeValues(ByteBuilder out) {
        claim(out, size() * Long.BYTES).asLongBuffer().put(values, 0, size());
    }

    @Override
    void readValues(ByteBuffer in) {
        take(in, size() * Long.BYTES).asLongBuffer().get(values, 0, size());
    }
}
