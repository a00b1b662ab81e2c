package dev.pannier.rows;

import java.nio.ByteBuffer;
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

    /** Claims the next row. It may replace the arrays, so call it before indexing one. */
    final int nextRow() {
        if (size == nulls.length) {
            int capacity = Math.max(16, size * 2);
            nulls = Arrays.copyOf(nulls, capacity);
            grow(capacity);
        }
        return size++;
    }

    abstract void grow(int capacity);

    abstract Object box(int row);

    abstract void unbox(Object value);

    abstract void copy(Vector other, int row);

    abstract void encode(int row, ByteBuilder out);

    abstract void decode(ByteBuffer in);
}
