package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Place;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where each staged row came from, kept on disk because it is needed only for a message. */
final class Places implements Closeable {
    private final Spool spool = new Spool(Batches.of(Schema.of(), List.of()));

    Places() throws IOException {}

    void add(Batch batch) throws IOException {
        spool.write(spool.prepare(batch.withColumns(List.of())));
    }

    /** The place of the row with this number, counting from 0. */
    Place of(long number) throws IOException {
        long rest = number;
        try (BatchReader reader = spool.batches().reader()) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                if (rest < batch.size()) {
                    return batch.origin().place((int) rest);
                }
                rest -= batch.size();
            }
        }
        throw new IllegalArgumentException("there is no row " + number);
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
