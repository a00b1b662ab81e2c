package dev.pannier.run;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One read of a source. */
@FunctionalInterface
public interface Extract extends Closeable {
    /** There is nothing new, so the sink is not troubled and nothing is stored. */
    Extract NOTHING = () -> Batches.of(Schema.of(), List.of());

    /** Called once. */
    Batches batches();

    /**
     * Called after the last batch and before the commit. This is the place to fail a run whose input changed under it,
     * and to make the last entries in the ledger.
     *
     * @return the new position of each slot that moved
     */
    default Map<String, String> finish() throws IOException {
        return Map.of();
    }

    /** A file-name-safe name for the range being read, if the source has a better one than the commit's number. */
    default Optional<String> rangeName() {
        return Optional.empty();
    }

    @Override
    default void close() throws IOException {}
}
