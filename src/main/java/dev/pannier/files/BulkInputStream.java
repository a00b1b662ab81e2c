package dev.pannier.files;

import java.io.IOException;
import java.io.InputStream;

/** A stream that only has to say how to read an array. */
abstract class BulkInputStream extends InputStream {
    /** As {@link InputStream#read(byte[], int, int)}, for a count above zero. */
    abstract int readSome(byte[] into, int from, int count) throws IOException;

    @Override
    public final int read(byte[] into, int from, int count) throws IOException {
        return count == 0 ? 0 : readSome(into, from, count);
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readSome(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
