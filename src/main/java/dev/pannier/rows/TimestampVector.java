package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Timestamps and instants, as seconds since 1970 and nanoseconds. A timestamp counts its seconds as if in UTC. */
public final class TimestampVector extends Vector {
    private long[] seconds;
    private int[] nanos;

    public TimestampVector(ColumnType type, int capacity) {
        super(type, capacity);
        seconds = new long[capacity];
        nanos = new int[capacity];
    }

    public long epochSecond(int row) {
        return seconds[row];
    }

    public int nano(int row) {
        return nanos[row];
    }

    public void addTimestamp(long epochSecond, int nano) {
        int row = nextRow();
        seconds[row] = epochSecond;
        nanos[row] = nano;
    }

    @Override
    void grow(int capacity) {
        seconds = Arrays.copyOf(seconds, capacity);
        nanos = Arrays.copyOf(nanos, capacity);
    }

    @Override
    Object box(int row) {
        return type().kind() == ColumnType.Kind.INSTANT
                ? Instant.ofEpochSecond(seconds[row], nanos[row])
                : LocalDateTime.ofEpochSecond(seconds[row], nanos[row], ZoneOffset.UTC);
    }

    @Override
    void unbox(Object value) {
        Instant instant = type().kind() == ColumnType.Kind.INSTANT
                ? (Instant) value
                : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
        addTimestamp(instant.getEpochSecond(), instant.getNano());
    }

    @Override
    void copy(Vector other, int row) {
        TimestampVector timestamps = (TimestampVector) other;
        addTimestamp(timestamps.seconds[row], timestamps.nanos[row]);
    }

    @Override
    void encode(int row, ByteBuilder out) {
        out.writeLong(seconds[row]);
        out.writeInt(nanos[row]);
    }

    @Override
    void decode(ByteBuffer in) {
        addTimestamp(in.getLong(), in.getInt());
    }

    @Override
    void writeValues(ByteBuilder out) {
        claim(out, size() * Long.BYTES).asLongBuffer().put(seconds, 0, size());
        claim(out, size() * Integer.BYTES).asIntBuffer().put(nanos, 0, size());
    }

    @Override
    void readValues(ByteBuffer in) {
        take(in, size() * Long.BYTES).asLongBuffer().get(seconds, 0, size());
        take(in, size() * Integer.BYTES).asIntBuffer().get(nanos, 0, size());
    }
}
