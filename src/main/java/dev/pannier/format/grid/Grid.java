package dev.pannier.format.grid;

import dev.pannier.format.Input;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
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

    /** The type of each cell of a record, if the format has types. It may read on, so nothing else can follow it. */
    default List<ColumnType> survey(Layout layout, boolean onlyFile) {
        return Collections.nCopies(layout.width(), ColumnType.UNTYPED);
    }

    /** Goes on to the first record of data, which is to be read as these columns. */
    void start(Layout layout, Schema schema) throws IOException;

    /** Reads one record, or returns false at the end. */
    boolean read(Cells into) throws IOException;
}
