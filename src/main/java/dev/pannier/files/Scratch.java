package dev.pannier.files;

import dev.pannier.run.Failures;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A private temporary file, unlinked at once where the system allows, so that even a kill leaves nothing behind. It is no
 * channel, since the SDK interrupts a request that takes too long, and that would close a channel before the retry.
 */
final class Scratch implements Closeable {
    private final Path path;
    private final RandomAccessFile file;
    private final boolean unlinked;
    private long size;

    Scratch() throws IOException {
        path = Files.createTempFile("pannier-", ".scratch");
        file = new RandomAccessFile(path.toFile(), "rw");
        unlinked = path.toFile().delete();
    }

    synchronized long size() {
        return size;
    }

    synchronized void clear() {
        size = 0;
    }

    synchronized void append(byte[] bytes, int from, int count) {
        try {
            file.seek(size);
            file.write(bytes, from, count);
            size += count;
        } catch (IOException e) {
            throw new StoreException(
                    "cannot write a temporary file in " + path.getParent() + ": " + Failures.describe(e)
                            + ". Make room there, or name another folder with -Djava.io.tmpdir",
                    e);
        }
    }

    synchronized ByteBuffer read(long position, int count) throws IOException {
        byte[] bytes = new byte[count];
        file.seek(position);
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes);
    }

    private synchronized int read(long position, byte[] into, int from, int count) throws IOException {
        file.seek(position);
        return position == size ? -1 : file.read(into, from, (int) Math.min(count, size - position));
    }

    /** Everything, from the start. */
    InputStream read() {
        InputStream all = new BulkInputStream() {
            private long position;

            @Override
            int readSome(byte[] into, int from, int count) throws IOException {
                int read = Scratch.this.read(position, into, from, count);
                position += Math.max(read, 0);
                return read;
            }
        };
        return new BufferedInputStream(all, 64 * 1024);
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (!unlinked) {
            Files.deleteIfExists(path);
        }
    }
}
