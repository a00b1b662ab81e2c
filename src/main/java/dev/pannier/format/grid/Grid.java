package dev.pannier.format.grid;

import dev.pannier.format.Input;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One open file of records and cells. */
public interface Grid extends Closeable {
    /** Opens files of one format. */
    @FunctionalInterface
    interface Opener {
        /** The expected columns, where they are known, help to tell how the file is laid out. */
        Grid open(Input content, @Nullable Schema expected) throws IOException;
    }

    /** What a record's number counts, and how its cells are joined in the text of a reject. */
    record Notation(String unit, String delimiter, String quote) {}

    Notation notation();

    /** The first records, which are still unread. */
    Sample sample();

    /** Goes on to the first record of data. */
    void start(Layout layout) throws IOException;

    /** Reads one record, or returns false at the end. */
    boolean read(Cells into) throws IOException;
}
