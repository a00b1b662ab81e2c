package dev.pannier.table.source;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ScratchFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbered entries, sorted by the first byte of a hash into parts that each fit in memory. Few never touch the disk. */
final class Partitions implements Closeable {
    static final int COUNT = 256;

    private static final int CHUNK_BYTES = 15 * 1024;

    private final List<Part> parts = Stream.generate(Part::new).limit(COUNT).toList();
    private @Nullable ScratchFile file;

    @FunctionalInterface
    interface Visitor {
        void visit(Entry entry, int number) throws IOException;
    }

    private record Chunk(long position, int length) {}

    private static final class Part {
        private final ByteBuilder latest = new ByteBuilder(0);
        private final List<Chunk> chunks = new ArrayList<>();
    }

    void add(long hash, Entry entry, int number) throws IOException {
        Part part = parts.get((int) (hash >>> 56));
        entry.writeTo(part.latest);
        part.latest.writeInt(number);
        if (part.latest.length() >= CHUNK_BYTES) {
            if (file == null) {
                file = new ScratchFile();
            }
            part.chunks.add(new Chunk(file.append(part.latest), part.latest.length()));
            part.latest.setLength(0);
        }
    }

    void forEach(int index, Visitor visitor) throws IOException {
        Part part = parts.get(index);
        for (int i = 0; file != null && i < part.chunks.size(); i++) {
            visit(file.read(part.chunks.get(i).position(), part.chunks.get(i).length()), visitor);
        }
        visit(ByteBuffer.wrap(part.latest.array(), 0, part.latest.length()), visitor);
    }

    private static void visit(ByteBuffer entries, Visitor visitor) throws IOException {
        while (entries.hasRemaining()) {
            visitor.visit(Entry.readFrom(entries), entries.getInt());
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
