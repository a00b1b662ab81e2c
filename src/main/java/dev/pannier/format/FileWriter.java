package dev.pannier.format;

import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.io.OutputStream;

/** Turns rows into files. The same rows always give the same bytes, so that a repeated run can be recognised. */
public interface FileWriter {
    /** Throws a ConfigurationException if no file with this name's extensions can be written. */
    default void check(String name) {}

    /**
     * Starts one file. The writer's {@code finish} writes whatever is left and does not close {@code out}; a writer that is
     * dropped unfinished holds nothing that needs closing.
     *
     * @param name the file's name, whose extensions tell the format and the compression
     * @param rejects takes rows that the format cannot hold; they are left out of the file
     */
    BatchWriter<?> open(String name, Schema schema, OutputStream out, Rejects rejects) throws IOException;
}
