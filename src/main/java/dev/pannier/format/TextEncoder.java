package dev.pannier.format;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.RowFaults;

/** A format that is lines of text. Thread-safe. */
public interface TextEncoder {
    /** What a file starts with. */
    default String header() {
        return "";
    }

    /** Appends a line for each row, in UTF-8. What the format cannot hold is noted in {@code faults}. */
    void encode(Batch batch, ByteBuilder out, RowFaults faults);
}
