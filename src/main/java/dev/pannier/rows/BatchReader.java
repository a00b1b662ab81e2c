package dev.pannier.rows;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads batches in order. One thread calls it at a time, though not always the same one. */
@FunctionalInterface
public interface BatchReader extends Closeable {
    /** The next batch, or null once the input has ended cleanly. */
    @Nullable
    Batch next() throws IOException;

    @Override
    default void close() throws IOException {}
}
