package dev.pannier.rows;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing byte array with no locking, for the loops that run once per cell. Numbers are big-endian. */
public final class ByteBuilder extends OutputStream {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes;
    private int length;

    public ByteBuilder(int capacity) {
        bytes = new byte[Math.max(capacity, 16)];
    }

    public int length() {
        return length;
    }

    /** The backing array, valid until the next write. */
    public byte[] array() {
        return bytes;
    }

    /** Makes room for {@code count} more bytes, which the caller fills in and then counts with {@link #setLength}. */
    public byte[] reserve(int count) {
        if (count > bytes.length - length) {
            grow(count);
        }
        return bytes;
    }

    private void grow(int count) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, count), bytes.length * 2));
    }

    public void setLength(int newLength) {
        length = newLength;
    }

    @Override
    public void write(int value) {
        reserve(1)[length++] = (byte) value;
    }

    @Override
    public void write(byte[] source) {
        write(source, 0, source.length);
    }

    @Override
    public void write(byte[] source, int from, int count) {
        System.arraycopy(source, from, reserve(count), length, count);
        length += count;
    }

    public void writeUtf8(String text) {
        write(text.getBytes(StandardCharsets.UTF_8));
    }

    public void writeInt(int value) {
        INTS.set(reserve(Integer.BYTES), length, value);
        length += Integer.BYTES;
    }

    public void writeLong(long value) {
        LONGS.set(reserve(Long.BYTES), length, value);
        length += Long.BYTES;
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, length);
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, length);
    }

    /** The bytes read as UTF-8. */
    @Override
    public String toString() {
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
}
