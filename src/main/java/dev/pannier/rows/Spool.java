package dev.pannier.rows;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Batches kept on disk, to be read any number of times. The file is private to the user and, where the system allows,
 * unlinked as soon as it is open, so that even a kill leaves nothing behind.
 */
public final class Spool implements BatchWriter<ByteBuilder>, Closeable {
    private final Schema schema;
    private final boolean carriesDeletes;
    private final FileChannel file;
    private long length;

    /** An empty spool for batches shaped like these. */
    public Spool(Batches shape) throws IOException {
        schema = shape.schema();
        carriesDeletes = shape.carriesDeletes();
        file = FileChannel.open(
                Files.createTempFile("pannier-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Reads all of the input into a new spool. */
    public static Spool of(Batches input) throws IOException {
        Spool spool = new Spool(input);
        try {
            input.drain(spool);
            return spool;
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    @Override
    public ByteBuilder prepare(Batch batch) {
        ByteBuilder record = new ByteBuilder(16 * batch.size() * (schema.size() + 1));
        record.writeInt(0);
        batch.writeTo(record);
        ByteBuffer.wrap(record.array()).putInt(record.length() - Integer.BYTES);
        return record;
    }

    @Override
    public void write(ByteBuilder record) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(record.array(), 0, record.length());
        while (bytes.hasRemaining()) {
            length += file.write(bytes, length);
        }
    }

    /** Everything written so far, from the start, as one split. */
    public Batches batches() {
        Batches batches = Batches.of(schema, List.of(Reader::new));
        return carriesDeletes ? batches.carryingDeletes() : batches;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private final class Reader implements BatchReader {
        private long position;

        @Override
        public @Nullable Batch next() throws IOException {
            return position == length
                    ? null
                    : Batch.readFrom(read(read(Integer.BYTES).getInt()), schema);
        }

        private ByteBuffer read(int count) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(count);
            while (bytes.hasRemaining()) {
                if (file.read(bytes, position + bytes.position()) < 0) {
                    throw new EOFException("a spool file was cut short");
                }
            }
            position += count;
            return bytes.flip();
        }
    }
}
