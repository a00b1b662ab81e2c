package dev.pannier.rows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One read of a source: a schema, and splits whose batches pass through a chain of mappers. Nothing is read until it is
 * drained, which may be done once; a {@link Spool} gives more passes.
 */
public final class Batches {
    private final Schema schema;
    private final List<Split> splits;
    private final Function<Batch, Batch> mapper;
    private final boolean carriesDeletes;

    /** Opens the writer for one split. */
    @FunctionalInterface
    public interface WriterPerSplit {
        BatchWriter<?> open(int split) throws IOException;
    }

    private Batches(Schema schema, List<Split> splits, Function<Batch, Batch> mapper, boolean carriesDeletes) {
        this.schema = schema;
        this.splits = List.copyOf(splits);
        this.mapper = mapper;
        this.carriesDeletes = carriesDeletes;
    }

    public static Batches of(Schema schema, List<Split> splits) {
        return new Batches(schema, splits, Function.identity(), false);
    }

    public Schema schema() {
        return schema;
    }

    public int splitCount() {
        return splits.size();
    }

    /** Whether some rows may be deletes ({@link Origin#isDelete}), which a sink must then honour or refuse. */
    public boolean carriesDeletes() {
        return carriesDeletes;
    }

    public Batches carryingDeletes() {
        return new Batches(schema, splits, mapper, true);
    }

    /** For a target with no deletes of its own: marks them in a last boolean column, {@code _deleted}, instead. */
    public Batches withDeletesAsColumn() {
        if (!carriesDeletes) {
            return this;
        }
        List<Column> columns = new ArrayList<>(schema.columns());
        columns.add(new Column("_deleted", ColumnType.BOOLEAN));
        return new Batches(new Schema(columns), splits, mapper.andThen(Batch::withDeletesAsColumn), false);
    }

    /** Changes each batch on its own. The mapper is called from several threads at once, in any order. */
    public Batches map(Schema newSchema, UnaryOperator<Batch> next) {
        return new Batches(newSchema, splits, mapper.andThen(next), carriesDeletes);
    }

    /** Puts a reader in front of all batches, for work that needs them in order. The result is one split. */
    public Batches inOrder(UnaryOperator<BatchReader> wrapper) {
        return new Batches(schema, List.of(() -> wrapper.apply(reader())), Function.identity(), carriesDeletes);
    }

    /** Reads every split in turn on the caller's thread. */
    public BatchReader reader() {
        BatchReader raw = new Concatenation(splits.iterator());
        return new BatchReader() {
            @Override
            public @Nullable Batch next() throws IOException {
                Batch batch = raw.next();
                return batch == null ? null : mapper.apply(batch);
            }

            @Override
            public void close() throws IOException {
                raw.close();
            }
        };
    }

    /** As {@link #reader}, a row at a time. */
    public Iterator<Row> rows() {
        return new RowIterator(schema, reader());
    }

    /** Sends every batch to one writer in source order, using all cores. No thread outlives the call. */
    public void drain(BatchWriter<?> writer) throws IOException {
        new Pump(List.of(() -> new Concatenation(splits.iterator())), mapper, _ -> writer).run();
    }

    /** Sends each split to a writer of its own, a few splits at a time. No thread outlives the call. */
    public void drainSplits(WriterPerSplit writers) throws IOException {
        new Pump(splits, mapper, writers).run();
    }

    /** The splits with the mappers built in, for joining several reads into one. */
    public List<Split> splits() {
        List<Split> mapped = new ArrayList<>();
        for (Split split : splits) {
            mapped.add(new Batches(schema, List.of(split), mapper, carriesDeletes)::reader);
        }
        return mapped;
    }

    private static final class Concatenation implements BatchReader {
        private final Iterator<Split> remaining;
        private @Nullable BatchReader current;

        Concatenation(Iterator<Split> remaining) {
            this.remaining = remaining;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            while (current != null || remaining.hasNext()) {
                if (current == null) {
                    current = remaining.next().open();
                }
                Batch batch = current.next();
                if (batch != null) {
                    return batch;
                }
                close();
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            BatchReader closing = current;
            current = null;
            if (closing != null) {
                closing.close();
            }
        }
    }
}
