package dev.pannier.rows;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Doubles. */
public final class DoubleVector extends Vector {
    private double[] values;

    public DoubleVector(int capacity) {
        super(ColumnType.DOUBLE, capacity);
        values = new double[capacity];
    }

    public double getDouble(int row) {
        return values[row];
    }

    public void addDouble(double value) {
        int row = nextRow();
        values[row] = value;
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    Object box(int row) {
        return values[row];
    }

    @Override
    void unbox(Object value) {
        addDouble((Double) value);
    }

    @Override
    void copy(Vector other, int row) {
        addDouble(((DoubleVector) other).values[row]);
    }

    @Override
    void encode(int row, ByteBuilder out) {
        out.writeLong(Double.doubleToLongBits(values[row]));
    }

    @Override
    void decode(ByteBuffer in) {
        addDouble(in.getDouble());
    }

    @Override
    void writeValues(ByteBuilder out) {
        claim(out, size() * Double.BYTES).asDoubleBuffer().put(values, 0, size());
    }

    @Override
    void readValues(ByteBuffer in) {
        take(in, size() * Double.BYTES).asDoubleBuffer().get(values, 0, size());
    }
}
