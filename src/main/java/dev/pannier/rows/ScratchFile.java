package dev.pannier.rows;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file that is private to the user and, where the system allows, unlinked as soon as it is open, so that even
 * a kill leaves nothing behind.
 */
public final class ScratchFile implements Closeable {
    private final FileChannel file;
    private long length;

    public ScratchFile() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("pannier-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public long length() {
        return length;
    }

    /** Returns where the bytes begin. */
    public long append(ByteBuilder record) throws IOException {
        long start = length;
        ByteBuffer bytes = ByteBuffer.wrap(record.array(), 0, record.length());
        while (bytes.hasRemaining()) {
            length += file.write(bytes, length);
        }
        return start;
    }

    public ByteBuffer read(long position, int count) throws IOException {
        return fill(ByteBuffer.allocate(count), position);
    }

    /** Reads into the buffer from its start to its limit, and returns it flipped. */
    ByteBuffer fill(ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            if (file.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException("a spool file was cut short");
            }
        }
        return bytes.flip();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
