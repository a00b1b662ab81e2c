package dev.pannier.rows;

import java.io.IOException;

/**
 * Takes batches in two moves, so that the costly one can use every core.
 *
 * @param <T> a prepared batch, such as its encoded bytes
 */
public interface BatchWriter<T> {
    /** Called from several threads at once, in any order, and never with an empty batch. */
    T prepare(Batch batch) throws IOException;

    /** Called by one thread at a time, in source order. */
    void write(T prepared) throws IOException;

    /** Called after the last write, and only if the input ended cleanly. */
    default void finish() throws IOException {}
}
