package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column's values for a batch of rows. It grows while it is filled, and is left alone once it is in a {@link Batch}.
 *
 * <p>Hot loops use the primitive methods of the subclasses. {@link #get} and {@link #add} box, as Boolean, Long, Double,
 * BigDecimal, String (also for JSON), byte[], LocalDate, LocalTime, LocalDateTime and Instant.
 */
public abstract sealed class Vector permits LongVector, DoubleVector, DecimalVector, TimestampVector, BytesVector {
    private final ColumnType type;
    private boolean[] nulls;
    private int size;

    Vector(ColumnType type, int capacity) {
        this.type = type;
        this.nulls = new boolean[capacity];
    }

    /** Shares the rows of a vector that is complete. */
    Vector(ColumnType type, Vector same) {
        this.type = type;
        this.nulls = same.nulls;
        this.size = same.size;
    }

    /** An empty vector of the class that stores this type. */
    public static Vector of(ColumnType type, int capacity) {
        return switch (type.kind()) {
            case BOOLEAN, LONG, DATE, TIME -> new LongVector(type, capacity);
            case DOUBLE -> new DoubleVector(capacity);
            case DECIMAL -> new DecimalVector(type, capacity);
            case TIMESTAMP, INSTANT -> new TimestampVector(type, capacity);
            case STRING, JSON, BYTES -> new BytesVector(type, capacity, capacity * 8);
        };
    }

    public final ColumnType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public final boolean isNull(int row) {
        return nulls[row];
    }

    public final @Nullable Object get(int row) {
        return nulls[row] ? null : box(row);
    }

    public final void add(@Nullable Object value) {
        if (value == null) {
            addNull();
        } else {
            unbox(value);
        }
    }

    public void addNull() {
        int row = nextRow();
        nulls[row] = true;
    }

    /** Adds a value from another vector of the same class. */
    public final void addFrom(Vector other, int row) {
        if (other.nulls[row]) {
            addNull();
        } else {
            copy(other, row);
        }
    }

    /** A new vector of the first {@code count} of these rows. */
    public final Vector select(int[] rows, int count) {
        Vector selected = of(type, count);
        for (int i = 0; i < count; i++) {
            selected.addFrom(this, rows[i]);
        }
        return selected;
    }

    /** Writes one value, NULL included, so that equal values give equal bytes: for spools, keys and fingerprints. */
    public final void writeBinary(int row, ByteBuilder out) {
        out.write(nulls[row] ? 0 : 1);
        if (!nulls[row]) {
            encode(row, out);
        }
    }

    /** Adds one value that {@link #writeBinary} wrote. */
    public final void addBinary(ByteBuffer in) {
        if (in.get() == 0) {
            addNull();
        } else {
            decode(in);
        }
    }

    /** Writes every row, for {@link #readFrom}. Unlike {@link #writeBinary}, this layout lasts only as long as a run. */
    final void writeTo(ByteBuilder out) {
        byte[] flags = out.reserve(size);
        for (int row = 0; row < size; row++) {
            flags[out.length() + row] = (byte) (nulls[row] ? 1 : 0);
        }
        out.setLength(out.length() + size);
        writeValues(out);
    }

    static Vector readFrom(ByteBuffer in, ColumnType type, int count) {
        Vector vector = of(type, count);
        byte[] flags = new byte[count];
        in.get(flags);
        for (int row = 0; row < count; row++) {
            vector.nulls[row] = flags[row] != 0;
        }
        vector.size = count;
        vector.readValues(in);
        return vector;
    }

    /** The next {@code count} bytes of the builder, counted as written, for the caller to fill. */
    static ByteBuffer claim(ByteBuilder out, int count) {
        ByteBuffer claimed = ByteBuffer.wrap(out.reserve(count), out.length(), count);
        out.setLength(out.length() + count);
        return claimed.order(ByteOrder.nativeOrder());
    }

    /** The next {@code count} bytes, as {@link #claim} had them, counted as read. */
    static ByteBuffer take(ByteBuffer in, int count) {
        ByteBuffer taken = in.slice(in.position(), count);
        in.position(in.position() + count);
        return taken.order(ByteOrder.nativeOrder());
    }

    /** Claims the next row. It may replace the arrays, so call it before indexing one. */
    final int nextRow() {
        if (size == nulls.length) {
            makeRoom();
        }
        return size++;
    }

    private void makeRoom() {
        int capacity = Math.max(16, size * 2);
        nulls = Arrays.copyOf(nulls, capacity);
        grow(capacity);
    }

    abstract void grow(int capacity);

    abstract void writeValues(ByteBuilder out);

    /** Fills in the values of rows that are already counted. */
    abstract void readValues(ByteBuffer in);

    abstract Object box(int row);

    abstract void unbox(Object value);

    abstract void copy(Vector other, int row);

    abstract void encode(int row, ByteBuilder out);

    abstract void decode(ByteBuffer in);
}
