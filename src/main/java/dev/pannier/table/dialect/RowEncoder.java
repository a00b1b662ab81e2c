package dev.pannier.table.dialect;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Vector;

/** Turns batches into the bytes of a database's bulk load. Thread-safe. */
interface RowEncoder {
    /** A batch's bytes, with where each row's number is still to be written if the rows are numbered. */
    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(ByteBuilder bytes, int[] numberAt) {}

    Encoded encode(Batch batch);

    /** Numbers the rows, which can be done only once the batch's place in the input is known. */
    void number(Encoded batch, long firstRow);

    /** Room for a batch in either form, so that the array seldom grows. */
    static ByteBuilder bufferFor(Batch batch) {
        int bytes = 16 * batch.size();
        for (Vector column : batch.columns()) {
            bytes += column instanceof BytesVector text ? text.totalBytes() + 6 * batch.size() : 20 * batch.size();
        }
        return new ByteBuilder(bytes);
    }
}
