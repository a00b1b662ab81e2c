package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Spool;
import java.io.IOException;

/** Puts rows on disk while something else looks at them. */
final class Spooling<T> implements BatchWriter<Spooling.Both<T>> {
    private final Spool spool;
    private final BatchWriter<T> other;

    record Both<T>(ByteBuilder spooled, T other) {}

    private Spooling(Spool spool, BatchWriter<T> other) {
        this.spool = spool;
        this.other = other;
    }

    static Spool of(Batches input, BatchWriter<?> other) throws IOException {
        Spool spool = new Spool(input);
        try {
            input.drain(new Spooling<>(spool, other));
            return spool;
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    @Override
    public Both<T> prepare(Batch batch) throws IOException {
        return new Both<>(spool.prepare(batch), other.prepare(batch));
    }

    @Override
    public void write(Both<T> prepared) throws IOException {
        spool.write(prepared.spooled());
        other.write(prepared.other());
    }
}
