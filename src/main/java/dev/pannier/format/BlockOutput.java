package dev.pannier.format;

import dev.pannier.rows.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Compresses a file as independent members of a fixed length, so that every core can take part. */
final class BlockOutput {
    private static final int BLOCK_LENGTH = 256 * 1024;

    private final OutputStream out;
    private final Compression compression;
    private final @Nullable Integer level;
    private final Backlog<byte[]> members;
    private ByteBuilder block = new ByteBuilder(0);

    BlockOutput(OutputStream out, Compression compression, @Nullable Integer level) {
        this.out = out;
        this.compression = compression;
        this.level = level;
        members = new Backlog<>(out::write);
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
                block = new ByteBuilder(BLOCK_LENGTH);
            }
            int count = Math.min(bytes.length() - at, BLOCK_LENGTH - block.length());
            block.write(bytes.array(), at, count);
            at += count;
        }
    }

    /** As {@link Backlog#help}. */
    void help() {
        members.help();
    }

    void finish() throws IOException {
        if (compression != Compression.NONE) {
            endBlock();
            members.finish();
        }
    }

    private void endBlock() throws IOException {
        ByteBuilder full = block;
        members.add(() -> Codecs.compress(compression, level, full));
    }
}
