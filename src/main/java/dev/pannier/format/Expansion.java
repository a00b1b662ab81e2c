package dev.pannier.format;

import dev.pannier.rows.PannierException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A compressed file's content. It tells damage from a failure to read, and refuses a file that swells without end. */
final class Expansion extends InputStream {
    /** Below this size a file may expand by any factor. */
    private static final long ALWAYS_ALLOWED = 64L << 20;

    private final String name;
    private final Compression compression;
    private final int maxFactor;
    private final Stored stored;
    private @Nullable InputStream expanded;
    private long length;

    Expansion(String name, InputStream in, Compression compression, int maxFactor) {
        this.name = name;
        this.compression = compression;
        this.maxFactor = maxFactor;
        stored = new Stored(in);
    }

    static void check(String name, long storedLength, long length, int maxFactor) {
        if (length > ALWAYS_ALLOWED && length / Math.max(1, storedLength) > maxFactor) {
            throw new PannierException(name + " expands to more than " + maxFactor
                    + " times its size, which real data does not; raise maxExpansion if you trust the file");
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
        int read;
        try {
            if (expanded == null) {
                expanded = Codecs.expand(compression, stored);
            }
            read = expanded.read(into, from, count);
        } catch (IOException | RuntimeException e) {
            if (stored.reading) {
                throw e;
            }
            throw Damage.of(name, compression, e);
        }
        if (read < 0 && stored.length == 0) {
            throw Damage.of(name, compression, new IOException("it is empty"));
        }
        length += Math.max(read, 0);
        check(name, stored.length, length, maxFactor);
        return read;
    }

    @Override
    public void close() throws IOException {
        (expanded != null ? expanded : stored).close();
    }

    /** Read only through a buffer, and so only by the array. */
    private static final class Stored extends FilterInputStream {
        private long length;
        private boolean reading;

        Stored(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int from, int count) throws IOException {
            reading = true;
            int read = in.read(into, from, count);
            reading = false;
            length += Math.max(read, 0);
            return read;
        }
    }
}
