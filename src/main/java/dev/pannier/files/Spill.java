package dev.pannier.files;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.Place;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Split;
import dev.pannier.rows.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows set aside by series, in one temporary file. Each series gathers its rows in memory; when all together hold too
 * much, each is written out as a chunk that points back at the one before, so that memory holds no index either.
 */
final class Spill implements Closeable {
    private static final long MOST_BUFFERED_BYTES = 12 << 20;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final long NONE = -1;

    private final Schema schema;
    private final Map<String, Chain> chains = new LinkedHashMap<>();
    private final Map<Place, Integer> sourceNumbers = new HashMap<>();
    private final List<Place> sources = new ArrayList<>();
    private @Nullable Scratch file;
    private long buffered;

    private static final class Chain {
        private @Nullable ByteBuilder rows;
        private long lastChunk = NONE;
    }

    Spill(Schema schema) {
        this.schema = schema;
    }

    /** Encodes the rows now, on any thread, and returns the write that must follow in order. */
    Tasks.Task prepare(String series, Batch batch, RowPaths.Group group) {
        ByteBuilder encoded = new ByteBuilder(group.size() * 16 * (schema.size() + 1));
        int source = sourceNumber(batch.origin().place(0));
        for (int i = 0; i < group.size(); i++) {
            int row = group.row(i);
            encoded.writeInt(source);
            encoded.writeLong(batch.origin().place(row).number());
            for (Vector column : batch.columns()) {
                column.writeBinary(row, encoded);
            }
        }
        return () -> add(chains.computeIfAbsent(series, _ -> new Chain()), encoded);
    }

    /** A row keeps its place, since the format may yet reject it. */
    private synchronized int sourceNumber(Place place) {
        return sourceNumbers.computeIfAbsent(new Place(place.source(), place.unit(), 0), source -> {
            sources.add(source);
            return sources.size() - 1;
        });
    }

    private void add(Chain chain, ByteBuilder encoded) throws IOException {
        if (chain.rows == null) {
            chain.rows = new ByteBuilder(HEADER_BYTES + encoded.length());
            chain.rows.setLength(HEADER_BYTES);
        }
        encoded.writeTo(chain.rows);
        buffered += encoded.length();
        if (chain.rows.length() > Batch.TARGET_BYTES) {
            flush(chain);
        } else if (buffered > MOST_BUFFERED_BYTES) {
            for (Chain each : chains.values()) {
                flush(each);
            }
        }
    }

    private void flush(Chain chain) throws IOException {
        ByteBuilder rows = chain.rows;
        if (rows != null) {
            if (file == null) {
                file = new Scratch();
            }
            ByteBuffer.wrap(rows.array()).putLong(chain.lastChunk).putInt(rows.length() - HEADER_BYTES);
            chain.lastChunk = file.size();
            file.append(rows.array(), 0, rows.length());
            chain.rows = null;
            buffered -= rows.length() - HEADER_BYTES;
        }
    }

    List<String> series() {
        return List.copyOf(chains.keySet());
    }

    /** One split for each of these series, with its rows in the order in which they came. */
    Batches read(List<String> series) {
        return Batches.of(
                schema,
                series.stream()
                        .<Split>map(name -> () -> new Reader(Objects.requireNonNull(chains.get(name))))
                        .toList());
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private final class Reader implements BatchReader {
        private final Deque<Chunk> chunks = new ArrayDeque<>();
        private ByteBuffer rows = ByteBuffer.allocate(0);

        @FunctionalInterface
        private interface Chunk {
            ByteBuffer read() throws IOException;
        }

        Reader(Chain chain) throws IOException {
            ByteBuilder unwritten = chain.rows;
            if (unwritten != null) {
                chunks.push(() -> ByteBuffer.wrap(unwritten.array(), HEADER_BYTES, unwritten.length() - HEADER_BYTES));
            }
            long position = chain.lastChunk;
            while (position != NONE) {
                Scratch scratch = Objects.requireNonNull(file);
                ByteBuffer header = scratch.read(position, HEADER_BYTES);
                long start = position + HEADER_BYTES;
                position = header.getLong();
                int length = header.getInt();
                chunks.push(() -> scratch.read(start, length));
            }
        }

        @Override
        public @Nullable Batch next() throws IOException {
            if (!hasRow()) {
                return null;
            }
            int source = rows.getInt(rows.position());
            LongVector numbers = new LongVector(ColumnType.LONG, 64);
            List<Vector> columns = schema.columns().stream()
                    .map(column -> Vector.of(column.type(), 64))
                    .toList();
            long bytes = 0;
            while (numbers.size() < Batch.TARGET_ROWS
                    && bytes < Batch.TARGET_BYTES
                    && hasRow()
                    && rows.getInt(rows.position()) == source) {
                int start = rows.position();
                rows.getInt();
                numbers.addLong(rows.getLong());
                for (Vector column : columns) {
                    column.addBinary(rows);
                }
                bytes += rows.position() - start;
            }
            Place place = sources.get(source);
            return new Batch(columns, Origin.of(place.source(), place.unit(), numbers));
        }

        private boolean hasRow() throws IOException {
            if (!rows.hasRemaining() && !chunks.isEmpty()) {
                rows = chunks.pop().read();
            }
            return rows.hasRemaining();
        }
    }
}
