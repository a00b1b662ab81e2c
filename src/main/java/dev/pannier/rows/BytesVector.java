package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Strings and JSON as UTF-8, and bytes, laid end to end in one array so that a cell needs no object. */
public final class BytesVector extends Vector {
    private final ByteBuilder data;
    private int[] offsets;

    public BytesVector(ColumnType type, int capacity, int byteCapacity) {
        super(type, capacity);
        data = new ByteBuilder(byteCapacity);
        offsets = new int[capacity + 1];
    }

    private BytesVector(ColumnType type, BytesVector same) {
        super(type, same);
        data = same.data;
        offsets = same.offsets;
    }

    /** The same values, not copied, under another type. Neither vector may grow afterwards. */
    public BytesVector as(ColumnType newType) {
        return new BytesVector(newType, this);
    }

    /** The array that {@link #start} and {@link #end} point into. */
    public byte[] array() {
        return data.array();
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int totalBytes() {
        return data.length();
    }

    public String getString(int row) {
        return new String(array(), start(row), end(row) - start(row), StandardCharsets.UTF_8);
    }

    /** Where to write a value piece by piece; {@link #endValue} then adds it. */
    public ByteBuilder nextValue() {
        return data;
    }

    public void endValue() {
        int row = nextRow();
        offsets[row + 1] = data.length();
    }

    public void addBytes(byte[] source, int from, int to) {
        data.write(source, from, to - from);
        endValue();
    }

    public void addString(String text) {
        data.writeUtf8(text);
        endValue();
    }

    /** Also drops whatever was written to {@link #nextValue} and not ended. */
    @Override
    public void addNull() {
        int end = offsets[size()];
        data.setLength(end);
        super.addNull();
        offsets[size()] = end;
    }

    @Override
    void grow(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity + 1);
    }

    @Override
    Object box(int row) {
        return type().kind() == ColumnType.Kind.BYTES
                ? Arrays.copyOfRange(array(), start(row), end(row))
                : getString(row);
    }

    @Override
    void unbox(Object value) {
        if (value instanceof byte[] bytes) {
            addBytes(bytes, 0, bytes.length);
        } else {
            addString((String) value);
        }
    }

    @Override
    void copy(Vector other, int row) {
        BytesVector values = (BytesVector) other;
        addBytes(values.array(), values.start(row), values.end(row));
    }

    @Override
    void encode(int row, ByteBuilder out) {
        out.writeInt(end(row) - start(row));
        out.write(array(), start(row), end(row) - start(row));
    }

    @Override
    void decode(ByteBuffer in) {
        int length = in.getInt();
        in.get(data.reserve(length), data.length(), length);
        data.setLength(data.length() + length);
        endValue();
    }

    @Override
    void writeValues(ByteBuilder out) {
        claim(out, (size() + 1) * Integer.BYTES).asIntBuffer().put(offsets, 0, size() + 1);
        out.write(array(), 0, offsets[size()]);
    }

    @Override
    void readValues(ByteBuffer in) {
        take(in, (size() + 1) * Integer.BYTES).asIntBuffer().get(offsets, 0, size() + 1);
        in.get(data.reserve(offsets[size()]), 0, offsets[size()]);
        data.setLength(offsets[size()]);
    }
}
