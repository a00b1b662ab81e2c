package dev.pannier.table.source;

import dev.pannier.rows.ByteBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** What is remembered of a row: its key, exactly, and a hash of its values. */
final class Entry {
    private static final int LONG_KEY = 255;

    private final byte[] key;
    private final long keyHash;
    private final long content;

    Entry(byte[] key, long content) {
        this(key, hash(key, key.length), content);
    }

    private Entry(byte[] key, long keyHash, long content) {
        this.key = key;
        this.keyHash = keyHash;
        this.content = content;
    }

    static long hash(byte[] bytes, int length) {
        return MurmurHash3.hash128x64(bytes, 0, length, 0)[0];
    }

    static Entry readFrom(ByteBuffer in) {
        int length = Byte.toUnsignedInt(in.get());
        byte[] key = new byte[length == LONG_KEY ? in.getInt() : length];
        in.get(key);
        return new Entry(key, in.getLong());
    }

    void writeTo(ByteBuilder out) {
        out.write(Math.min(key.length, LONG_KEY));
        if (key.length >= LONG_KEY) {
            out.writeInt(key.length);
        }
        out.write(key);
        out.writeLong(content);
    }

    int size() {
        return 1 + key.length + Long.BYTES;
    }

    byte[] key() {
        return key;
    }

    /** Equal for any two entries of one key. */
    Entry keyAlone() {
        return new Entry(key, keyHash, 0);
    }

    long keyHash() {
        return keyHash;
    }

    long wholeHash() {
        return keyHash + 31 * content;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Entry entry && content == entry.content && Arrays.equals(key, entry.key);
    }

    @Override
    public int hashCode() {
        return (int) wholeHash();
    }
}
