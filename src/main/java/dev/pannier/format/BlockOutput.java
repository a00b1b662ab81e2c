package dev.pannier.format;

import dev.pannier.rows.ByteBuilder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a file as independent members, on whichever threads call {@link #help}. Members are cut at fixed lengths
 * and held back by a fixed count, so the bytes depend neither on where batches end nor on timing.
 */
final class BlockOutput {
    private static final int BLOCK_LENGTH = 256 * 1024;
    private static final int BLOCKS_HELD = 4;

    private final OutputStream out;
    private final Compression compression;
    private final @Nullable Integer level;
    private final Queue<FutureTask<byte[]>> held = new ConcurrentLinkedQueue<>();
    private ByteBuilder block = new ByteBuilder(0);

    BlockOutput(OutputStream out, Compression compression, @Nullable Integer level) {
        this.out = out;
        this.compression = compression;
        this.level = level;
    }

    void write(ByteBuilder bytes) throws IOException {
        if (compression == Compression.NONE) {
            bytes.writeTo(out);
            return;
        }
        int at = 0;
        while (at < bytes.length()) {
            if (block.length() == BLOCK_LENGTH) {
                endBlock();
                writeAllBut(BLOCKS_HELD);
            }
            int count = Math.min(bytes.length() - at, BLOCK_LENGTH - block.length());
            block.write(bytes.array(), at, count);
            at += count;
        }
    }

    /** Compresses the blocks that no other thread has taken. Any thread may call it at any time. */
    void help() {
        for (FutureTask<byte[]> member : held) {
            member.run();
        }
    }

    void finish() throws IOException {
        if (compression != Compression.NONE) {
            endBlock();
            writeAllBut(0);
        }
    }

    private void endBlock() {
        ByteBuilder full = block;
        held.add(new FutureTask<>(() -> Codecs.compress(compression, level, full)));
        block = new ByteBuilder(full.length());
    }

    private void writeAllBut(int count) throws IOException {
        while (held.size() > count) {
            FutureTask<byte[]> member = held.remove();
            member.run();
            try {
                out.write(member.get());
            } catch (ExecutionException e) {
                throw new IOException("could not compress with " + compression, e);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("the run was stopped");
            }
        }
    }
}
