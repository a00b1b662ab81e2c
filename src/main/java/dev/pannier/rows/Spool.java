package dev.pannier.rows;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches kept in a {@link ScratchFile}, to be read any number of times. */
public final class Spool implements BatchWriter<ByteBuilder>, Closeable {
    private final Schema schema;
    private final boolean carriesDeletes;
    private final ScratchFile file;

    /** An empty spool for batches shaped like these. */
    public Spool(Batches shape) throws IOException {
        schema = shape.schema();
        carriesDeletes = shape.carriesDeletes();
        file = new ScratchFile();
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
        int length = 1024 + 16 * batch.size();
        for (Vector column : batch.columns()) {
            length += column instanceof BytesVector bytes ? 5 * batch.size() + bytes.totalBytes() : 16 * batch.size();
        }
        ByteBuilder record = new ByteBuilder(length);
        record.writeInt(0);
        batch.writeTo(record);
        ByteBuffer.wrap(record.array()).putInt(record.length() - Integer.BYTES);
        return record;
    }

    @Override
    public void write(ByteBuilder record) throws IOException {
        file.append(record);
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

        /** Used again, since a batch copies what it needs. */
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        @Override
        public @Nullable Batch next() throws IOException {
            return position == file.length()
                    ? null
                    : Batch.readFrom(read(read(Integer.BYTES).getInt()), schema);
        }

        private ByteBuffer read(int count) throws IOException {
            if (buffer.capacity() < count) {
                buffer = ByteBuffer.allocate(count + count / 8);
            }
            position += count;
            return file.fill(buffer.clear().limit(count), position - count);
        }
    }
}
