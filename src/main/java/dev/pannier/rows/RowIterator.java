package dev.pannier.rows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Takes batches apart into rows. */
final class RowIterator implements Iterator<Row> {
    private final Schema schema;
    private final BatchReader reader;
    private @Nullable Batch batch;
    private int row;
    private boolean ended;

    RowIterator(Schema schema, BatchReader reader) {
        this.schema = schema;
        this.reader = reader;
    }

    @Override
    public boolean hasNext() {
        while (!ended && (batch == null || row == batch.size())) {
            try {
                batch = reader.next();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            row = 0;
            ended = batch == null;
        }
        return !ended;
    }

    @Override
    public Row next() {
        if (!hasNext() || batch == null) {
            throw new NoSuchElementException();
        }
        return new Row(schema, batch, row++);
    }
}
